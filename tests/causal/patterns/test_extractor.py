import random
from itertools import pairwise

import pytest

from ingaflow.causal import lexicon
from ingaflow.causal.lexicon import Entry
from ingaflow.causal.patterns import PatternExtractor
from ingaflow.errors import IngaflowError
from ingaflow.records import Document, Sentence


@pytest.fixture(scope="module")
def shipped():
    return PatternExtractor()


def document(*texts):
    return Document("id", "tanshin", sentences=tuple(map(Sentence, texts)))


def find(extractor, *texts):
    documents = [document(*texts)]
    return extractor.extract(documents, extractor.filter(documents))[0].pairs


def read(extractor, *texts):
    """Each pair as its pattern, cause, clue and effect, and its subject if it has one."""
    return [
        (
            pair.pattern,
            *(texts[s.position][s.start : s.end] for s in (pair.cause, pair.clue, pair.effect, pair.subject) if s),
        )
        for pair in find(extractor, *texts)
    ]


def adopting(tmp_path, *entries):
    lexicon.adopt(entries, None, tmp_path)
    return PatternExtractor(tmp_path)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ["豪雪の影響により、除雪機の受注が増加しました。"],
            [("A", "豪雪の影響", "により", "除雪機の受注が増加しました")],
        ),
        (
            ["経常利益は、燃料費が高騰したことなどから、3億円(前期比5%減)となりました。"],
            [("B", "燃料費が高騰した", "ことなどから", "3億円(前期比5%減)となりました", "経常利益は")],
        ),
        (["赤字となったのは、漁獲量が落ち込んだためです。"], [("C", "漁獲量が落ち込んだ", "ためです", "赤字となった")]),
        (
            ["負債は7億円減少しました。", "これは主に社債の償還によるものです。"],
            [("D", "社債の償還", "によるものです", "負債は7億円減少しました")],
        ),
        (
            ["純資産は2億円増加しました。", "主な要因は、利益剰余金の増加であります。"],
            [("D", "利益剰余金の増加", "であります", "純資産は2億円増加しました")],
        ),
        (
            ["宿泊客が大きく伸びました。", "その結果、営業利益は倍増しました。"],
            [("E", "宿泊客が大きく伸びました", "その結果", "営業利益は倍増しました")],
        ),
        (
            ["配送網の見直しを進めました。", "これらの施策により、物流費は減少しました。"],
            [("E", "配送網の見直しを進めました", "これらの施策により", "物流費は減少しました")],
        ),
        (["寒波による来客数の減少がありました。"], [("adnominal", "寒波", "による", "来客数の減少")]),
        (["増産効果が利益を押し上げました。"], [("verbal", "増産効果", "が", "利益を押し上げました")]),
        (["赤字。", "不漁のためだ。"], [("D", "不漁", "のためだ", "赤字")]),
    ],
)
def test_each_pattern_gives_its_spans(shipped, texts, expected):
    assert read(shipped, *texts) == expected


def test_an_effect_stops_before_a_concession(shipped):
    text = "台風の影響により、野菜の入荷が減少したものの、通期では増益となりました。"
    assert read(shipped, text) == [("A", "台風の影響", "により", "野菜の入荷が減少した")]


@pytest.mark.parametrize("text", ["(2)豊漁により原価が下がった。", "専務は「豊漁により原価が下がった」と語った。"])
def test_spans_leave_out_list_marks_and_stray_quotation_marks(shipped, text):
    assert read(shipped, text)[0][1:4] == ("豊漁", "により", "原価が下がった")


def test_two_clauses_give_two_pairs(shipped):
    text = "原油高により運賃が上がり、また暖冬により、灯油も不振でした。"
    assert read(shipped, text) == [
        ("A", "原油高", "により", "運賃が上がり"),
        ("A", "暖冬", "により", "灯油も不振でした"),
    ]


def test_a_nested_pair_is_part_of_the_outer_cause(shipped):
    text = "不作により仕入価格が上昇したことから、粗利率は低下しました。"
    assert read(shipped, text) == [
        ("A", "不作", "により", "仕入価格が上昇した"),
        ("A", "不作により仕入価格が上昇した", "ことから", "粗利率は低下しました"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "投資活動によるキャッシュ・フローは8億円の支出となりました。",
        "販路を広げるため、展示会に出展しました。",
        "新工場は9月から稼働しております。",
        "ためであります。",
        "これは借入金の返済によるものです。",
        "この結果、増益となりました。",
        "",
        "。",
    ],
)
def test_no_pair_comes_of_names_purposes_ranges_or_a_missing_previous_sentence(shipped, text):
    assert find(shipped, text) == ()


def test_an_opening_that_names_its_own_event_is_pattern_c_beside_prefix_patterns(shipped):
    before = "資産は9億円増加しました。"
    assert read(shipped, before, "棚卸資産の増加は、新製品の作り込みによるものです。") == [
        ("C", "新製品の作り込み", "によるものです", "棚卸資産の増加")
    ]
    assert read(shipped, before, "増加の主な要因は、新製品の作り込みによるものです。") == [
        ("D", "新製品の作り込み", "によるものです", before[:-1])
    ]


def test_the_longest_clue_applies(shipped):
    assert read(shipped, "株高を背景として、手数料収入が増加しました。")[0][2] == "を背景として"


def test_a_bad_long_clue_does_not_displace_a_good_short_one(shipped, tmp_path):
    texts = ["景気は回復しました。", "包装資材は、通販需要の拡大により好調に推移しました。"]
    extractor = adopting(tmp_path, Entry("により好調に推移しました。", "clue", "entropy", 2, 0.7))
    assert read(extractor, *texts) == read(shipped, *texts) != []


def test_an_adopted_clue_takes_effect_without_retraining(shipped, tmp_path):
    text = "冷夏のあおりを食らい、氷菓の販売が落ち込みました。"
    assert read(shipped, text) == []
    extractor = adopting(tmp_path, Entry("のあおりを食らい", "clue", "user"))
    assert read(extractor, text) == [("A", "冷夏", "のあおりを食らい", "氷菓の販売が落ち込みました")]


def test_an_adopted_final_clue_takes_effect_behind_a_prefix_pattern(shipped, tmp_path):
    texts = ["資金は4億円増加しました。", "これは土地の売却による収入であります。"]
    extractor = adopting(tmp_path, Entry("による収入であります。", "clue", "entropy", 1, 0.9))
    assert ("D", "土地の売却", "による収入であります", texts[0][:-1]) in read(extractor, *texts)


def test_an_adopted_prefix_pattern_points_at_the_previous_sentence(shipped, tmp_path):
    texts = ["営業利益は2億円減少しました。", "事情としては、広告費の増加によるものです。"]
    assert [pair.pattern for pair in find(shipped, *texts)] != ["D"]
    extractor = adopting(tmp_path, Entry("事情としては", "prefix", "entropy", 1, 0.8))
    assert read(extractor, *texts) == [("D", "広告費の増加", "によるものです", texts[0][:-1])]


def test_pairs_carry_modality_sign_and_confidence(shipped):
    (past,) = find(shipped, "需要の低迷により、売上高は減少しました。")
    (forecast,) = find(shipped, "新工場の稼働により、来期の売上高は増加する見込みです。")
    assert (past.modality, past.sign, forecast.modality, forecast.sign) == ("actual", "-", "outlook", "+")
    assert 0.5 < past.confidence <= 1


def test_western_stops_give_the_same_pairs(shipped):
    texts = ["売上高は、客単価の上昇により、1,200百万円となりました。", "これは、新店の効果によるものです。"]
    western = [text.replace("、", ",").replace("。", ".") for text in texts]
    assert find(shipped, *western) == find(shipped, *texts) != ()


def test_offsets_allow_for_spaces_between_latin_words(shipped):
    text = "Smart Meter需要の拡大により増益となりました。"
    assert read(shipped, text) == [("A", "Smart Meter需要の拡大", "により", "増益となりました")]


def test_an_endless_sentence_is_skipped_and_its_neighbours_are_not(shipped):
    pairs = find(shipped, "増加により12" * 100_000, "豪雪の影響により、受注が増加しました。")
    assert [pair.position for pair in pairs] == [1]


def test_any_text_gives_spans_that_are_in_order_and_in_bounds(shipped):
    pieces = "売上高 は 、 。 により ため ことから この結果 これは 要因 増加 した の が ( ) 「 」 で です による もの 1"
    chance = random.Random(0)
    texts = ["".join(chance.choices([*pieces.split(), " A"], k=chance.randint(1, 12))) for _ in range(3000)]
    pairs = shipped.extract([document(*texts)], [[True] * len(texts)])[0].pairs
    assert len(pairs) > 100
    for pair in pairs:
        spans = sorted(span for span in (pair.cause, pair.clue, pair.effect, pair.subject) if span)
        assert all(0 <= span.start < span.end <= len(texts[span.position]) for span in spans), texts[pair.position]
        assert all((a.position, a.end) <= b[:2] for a, b in pairwise(spans)), texts[pair.position]


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "patterns").mkdir()
    (tmp_path / "patterns" / "weights.npz").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(IngaflowError, match=r"weights\.npz"):
        PatternExtractor(tmp_path)
