import random

import pytest

from ingaflow.chains.clauses import read_events
from ingaflow.chains.vocabulary import vocabulary


def labels(text, role=None):
    return [event.label for event in read_events(text) if event.is_whole and role in (None, event.role)]


@pytest.mark.parametrize(
    "wordings",
    [
        ("猛暑", "記録的な暑さ", "酷暑の影響", "夏場の気温が高く推移した"),
        ("円安", "急激な円安の進行", "為替相場が円安に振れた", "ドル高"),
        ("原材料高", "原料価格の高騰", "資材が値上がりしている", "原材料の上昇"),
        ("人手不足", "人材が足りない", "労働力の不足", "人材の確保が難しい"),
        ("個人消費の低迷", "消費が冷え込んでいる", "個人消費は振るわない"),
        ("訪日客の増加", "インバウンド需要が伸びた", "外国人観光客が増えている", "旺盛なインバウンド需要"),
        ("中国経済の減速", "中国の景気が悪化した", "中国では景気が低迷し"),
    ],
)
def test_paraphrases_are_one_event(wordings):
    assert len({tuple(labels(text)) for text in wordings}) == 1
    assert len(labels(wordings[0])) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("円安", "円高"),
        ("猛暑", "冷夏"),
        ("飲料の需要が増加", "飲料の需要が減少"),
        ("飲料の需要が増加", "鋼材の需要が増加"),
        ("中国経済の減速", "米国経済の減速"),
        ("中国経済の減速", "景気の減速"),
        ("円安", "円安の一服"),
        ("猛暑", "猛暑の反動"),
        ("賃金が上がる", "賃金が上がらない"),
        ("賃金が下がる", "賃金が上がらない"),
        ("人手不足", "人手不足の緩和"),
        ("景気が回復した", "景気の回復には至っていない"),
        ("物流費が増加", "物流費が改善"),
        ("原材料が上昇", "原材料が増加"),
        ("緊急事態宣言", "緊急事態宣言や時短営業の全面解除"),
        ("不透明感の高まり", "不透明感が薄れた"),
        ("感染者の増加", "感染者の減少"),
        ("値上げ", "価格の高騰"),
        ("消費増税", "酒税の増税"),
        ("物流費の上昇", "バス運賃の上昇"),
        ("住宅の需要が増加", "非住宅の需要が増加"),
        ("家計の支出が増えた", "個人消費が増えた"),
    ],
)
def test_another_thing_direction_place_or_phase_is_another_event(one, other):
    assert labels(one) and labels(other)
    assert not set(labels(one)) & set(labels(other))


@pytest.mark.parametrize("text", ["円安が止まらない", "円安に歯止めがかからない", "円安が収束していない"])
def test_an_event_that_does_not_end_goes_on(text):
    assert labels(text) == ["円安"]


def test_each_item_of_a_compound_is_read_on_its_own():
    assert labels("金利の上昇や株安、暖冬") == ["金利上昇", "株安", "暖冬"]


def test_items_share_a_movement_a_facet_and_places():
    assert labels("原油や鋼材の価格が上昇") == ["原油高", "鋼材 原材料価格↑"]
    assert labels("中国や欧州の景気減速") == ["中国 景気悪化", "欧州 景気悪化"]


def test_a_reason_and_a_concession_are_not_what_a_span_says():
    text = "暖冬の影響はあったものの、円安による物価の上昇が続いた"
    assert [labels(text, role) for role in ("aside", "reason", "main")] == [["暖冬"], ["円安"], ["物価上昇"]]


def test_what_was_absorbed_is_an_aside_unless_it_could_not_be():
    assert labels("原料高を合理化で吸収し", "aside") == ["原材料価格↑"]
    assert labels("原料高を吸収できず", "aside") == []


@pytest.mark.parametrize(
    ("text", "event"),
    [
        ("景気を良くする政策がない", "景気回復"),
        ("コロナ関連の報道が減った", "新型コロナ"),
        ("台風による休業がない", "台風"),
        ("駆け込み需要の反動が収まった", "駆け込み需要 (rebound)"),
        ("観光客が増えても対応できない", "観光客↑"),
        ("円安なら輸出が伸びる", "円安"),
        ("賃上げがインフレを上回る", "物価上昇"),
    ],
)
def test_an_event_that_a_span_leaves_open_is_an_aside(text, event):
    assert labels(text, "aside") == [event]


@pytest.mark.parametrize("text", ["景気への影響はない", "輸出に結び付かない"])
def test_a_thing_that_nothing_reaches_has_not_fallen(text):
    assert labels(text) == []


def test_figures_do_not_change_an_event():
    assert labels("麦茶の販売は12.5%増加(前期は3億20百万円)") == labels("麦茶の販売が増加")


def test_any_run_of_listed_words_is_read_without_failing():
    draw, words = random.Random(0), [*sorted(vocabulary().items), *"、。はがをにでも(" * 60]
    for _ in range(3000):
        for event in read_events("".join(draw.choices(words, k=draw.randint(1, 9)))):
            assert event.label


def test_every_compound_of_the_word_lists_can_be_reached():
    known = vocabulary()
    for parts in (*known.compounds, *(words for words, _ in known.rewrites)):
        for part in parts:
            assert part not in known.items or known.items[part].words == (part,), parts


@pytest.mark.parametrize(
    ("text", "plainly"),
    [
        ("人手不足は変わらない", "人手不足"),
        ("感染の収束が遅れている", "感染の拡大"),
        ("ワクチン接種率が向上した", "ワクチン接種"),
        ("行動制限が緩やかになった", "行動制限の解除"),
        ("コロナ禍からの解放", "コロナの収束"),
        ("地価が上がるわけではない", "地価が上がらない"),
        ("輸出の回復は不透明だ", "輸出が回復しない"),
        ("輸出の回復には時間がかかる", "輸出が回復しない"),
        ("円高や株安は起きていない", "円高は起きず、株安も起きない"),
        ("輸出は円高の影響を受けていない", "円高の影響はない"),
        ("輸出は伸びるのではないか", "輸出の増加"),
        ("輸出は前年に比べ、減った", "輸出の減少"),
        ("物価高はピークを過ぎた", "物価高の一服"),
        ("輸出も設備投資も減った", "輸出の減少と設備投資の減少"),
        ("原油や資源価格の低迷", "原油安と資源価格の下落"),
        ("輸出は良くならない", "輸出が回復しない"),
        ("輸出の落ち込みは避けられない", "輸出の減少"),
        ("輸出に悪影響が出た", "輸出の減少"),
        ("輸出が好調というわけではない", "輸出の不振"),
        ("外出する人が増えた", "人出の増加"),
        ("買い控える客が減った", "買い控えの一服"),
        ("生活防衛意識がより強まった", "節約志向"),
        ("経済はマイナス成長となった", "景気の悪化"),
        ("来春に増税を控えて", "増税"),
        ("感染の収束が見通せない", "感染の拡大"),
        ("株高にブレーキがかかった", "株高の一服"),
        ("数万円の値上げ", "値上げ"),
    ],
)
def test_a_roundabout_wording_is_read_like_the_plain_one(text, plainly):
    assert labels(text) == labels(plainly) != []
