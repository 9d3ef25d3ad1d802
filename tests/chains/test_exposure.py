import json
from datetime import date

import pytest

import ingaflow
from ingaflow.cli.main import main
from ingaflow.lake.store import Lake
from ingaflow.query.exposure import exposure
from tests.chains.lakes import factors, pair, publish

RESULT = "=増収となりました。"


def signs(folder, text, *documents, **options):
    publish(folder, *documents)
    rows = exposure(text, data=folder, **options)
    return list(zip(rows.company_code, rows.sign, strict=True))


def test_paraphrases_are_found_and_opposites_left_out(tmp_path):
    assert signs(
        tmp_path,
        "猛暑",
        factors("a", "2015-11-03", "1001", "+記録的な暑さで麦茶が伸び、", RESULT),
        factors("b", "2015-11-02", "1002", "-酷暑により入園者が減りましたが、", RESULT),
        factors("c", "2015-11-01", "1003", "-冷夏により麦茶が振るわず、", RESULT),
    ) == [("1001", "+"), ("1002", "-")]


def test_the_sign_is_that_of_the_clause_that_names_the_event(tmp_path):
    sentence = factors("a", "2016-08-01", "1001", "-円高の影響は受けたものの、", "+新製品が伸び、", RESULT)
    assert signs(tmp_path, "円高", sentence) == [("1001", "-")]


@pytest.mark.parametrize(
    ("event", "span"),
    [
        ("猛暑", "-猛暑の反動により、"),
        ("猛暑", "-前年の猛暑で伸びた麦茶が減少し、"),
        ("猛暑", "-猛暑効果の一巡により、"),
        ("猛暑", "-猛暑とならなかったため、"),
        ("猛暑", "-猛暑で好調だった麦茶が落ち着き、"),
        ("円高", "+円高の影響がなくなり、"),
        ("部品不足", "+部品不足による減産からの回復により、"),
        ("円安", "-円安の効果を、数量の落ち込みが上回り、"),
        ("人件費の増加", "+人件費が増加したことにより、"),
        ("部品不足", "+部品不足の影響から設計を改め、経費が減少し、"),
        ("原材料高", "+原材料高を合理化で吸収し、"),
        ("原材料高", "+原料価格の上昇に対応した施策が実り、"),
        ("原材料高", "+原料価格の上昇を受けて値上げを行い、"),
    ],
)
def test_a_rebound_an_end_a_negation_or_a_remedy_is_not_the_events_own_effect(tmp_path, event, span):
    assert signs(tmp_path, event, factors("a", "2016-08-01", "1001", span, RESULT)) == []


@pytest.mark.parametrize(
    ("event", "span", "counts"),
    [
        ("円高", "+前年同期には、円高による差損がありました。", False),
        ("台風", "+前期に台風で止まった工場が動き、", False),
        ("猛暑", "-前年度の第2四半期に猛暑で特需があったため、", False),
        ("土地の売却", "-前期に土地を売却して利益を計上していたため、", False),
        ("円安", "+前期に評価損を計上していたことや、円安により、", True),
        ("円安", "+前年同期に比べ円安となり、", True),
        ("猛暑", "+前年に続く猛暑により、", True),
        ("台風", "-前期にも台風があったうえ、当期も台風で休園し、", True),
        ("値上げ", "+前期に値上げを実施した効果により、", True),
        ("猛暑の反動", "-前期に猛暑で伸びた反動により、", True),
    ],
)
def test_last_years_event_counts_only_while_it_still_acts(tmp_path, event, span, counts):
    found = signs(tmp_path, event, factors("a", "2016-08-01", "1001", span, RESULT))
    assert found == ([("1001", span[0])] if counts else [])


@pytest.mark.parametrize(
    ("event", "span"),
    [
        ("土地の売却", "-土地の売却益が前期と比べ、3億円減ったことにより、"),
        ("構造改革", "+構造改革費用の減少により、"),
        ("地震", "+地震に伴う特別損失が減ったことから、"),
        ("事業の売却", "+前期は菓子事業の事業譲渡損があったことから、"),
        ("豪雨", "+前期において、豪雨で工場を閉じたことに伴う損失を計上していたため、"),
        ("工場の移転", "+工場の移転に伴う費用がなくなり、"),
    ],
)
def test_a_gain_or_a_cost_that_shrank_or_did_not_recur_is_a_rebound(tmp_path, event, span):
    said = factors("a", "2016-08-01", "1001", span, RESULT)
    assert signs(tmp_path, event, said) == []
    assert signs(tmp_path, f"{event}の反動", said) == [("1001", span[0])]


@pytest.mark.parametrize(
    ("event", "span"),
    [
        ("土地の売却", "+土地の売却益を計上したことにより、"),
        ("構造改革", "+構造改革により固定費が減り、"),
        ("原油安", "+原油安に伴う燃料費の減少により、"),
        ("円高", "-円高による為替差益の減少により、"),
        ("広告宣伝費の減少", "+広告宣伝費が減り、"),
        ("企業買収", "+前期に買収した会社の利益貢献があったため、"),
    ],
)
def test_a_gain_or_a_cost_that_the_event_itself_changes_is_no_rebound(tmp_path, event, span):
    assert signs(tmp_path, event, factors("a", "2016-08-01", "1001", span, RESULT)) == [("1001", span[0])]


def test_a_rebound_does_not_reach_back_to_another_factor(tmp_path):
    both = factors("a", "2016-08-01", "1001", "-円高に加え、猛暑の反動により、", RESULT)
    assert signs(tmp_path, "円高", both) == [("1001", "-")]
    assert signs(tmp_path, "猛暑", both) == []


def test_the_sample_story_is_told_of_a_hot_summer(sample_lake):
    rows = exposure("猛暑", direct=True, data=sample_lake)
    told = {("999A", "+"), ("1207", "+"), ("1254", "+"), ("1231", "-"), ("1286", "-")}
    assert set(zip(rows.company_code, rows.sign, strict=True)) == told


def test_a_rebound_can_be_asked_for(tmp_path):
    rebound = factors("a", "2016-08-01", "1001", "-前年の猛暑の反動により、", RESULT)
    assert signs(tmp_path, "猛暑の反動", rebound) == [("1001", "-")]


def test_only_what_is_said_of_the_companys_own_results_counts(tmp_path):
    assert signs(
        tmp_path,
        "円安",
        pair("own", "2015-05-01", "円安", "売上高が増加しました", "1001", sign="+"),
        pair("economy", "2015-05-01", "円安", "企業収益が改善しました", "1002", sign="+", subject="わが国経済は"),
        pair("firms", "2015-05-01", "円安", "企業の投資が増え、堅調に推移しました", "1004", sign="+"),
        pair("books", "2015-05-01", "円安", "利益剰余金が増加しました", "1003", sign="+", section="financial_position"),
        pair("news", "2015-05-01", "円安", "売上が増えた", sign="+"),
        pair("effort", "2015-05-01", "円安", "収益の向上に努めました", "1005", sign="+"),
        factors("others", "2015-05-01", "1006", "+円安により、製造企業の業績は上向きました。"),
    ) == [("1001", "+")]


def test_fiscal_years_are_counted_and_repeats_are_not(tmp_path):
    def said(name, day, company, year, **columns):
        return factors(name, day, company, "+猛暑により、", RESULT, fiscal_year_end=date(year, 3, 31), **columns)

    publish(
        tmp_path,
        said("a", "2013-11-01", "1001", 2014, segment="飲料"),
        said("b", "2014-02-01", "1001", 2014, is_repeat=True),
        said("c", "2014-05-01", "1001", 2014, is_repeat=True),
        said("d", "2010-11-01", "1002", 2011, segment="空調"),
        said("e", "2012-11-01", "1002", 2013, segment="部品"),
    )
    rows = exposure("猛暑", data=tmp_path)[["company_code", "count", "mentions", "segment", "document_id"]]
    assert rows.to_numpy().tolist() == [["1002", 2, 2, "空調、部品", "e"], ["1001", 1, 1, "飲料", "a"]]


def test_outlook_and_risks_stand_apart(tmp_path, capsys):
    publish(
        tmp_path,
        factors("a", "2015-05-01", "1001", "-円高により、", "=減収となりました。"),
        factors("b", "2015-05-01", "1002", "-円高により、", "=減収を見込んでおります。"),
        factors("c", "2015-05-01", "1003", "-円高により採算が悪化します。", section="risks"),
    )
    assert list(exposure("円高", data=tmp_path).company_code) == ["1001"]
    assert main(["exposure", "円高", "--basis", "all", "--format", "json", "--data", str(tmp_path)]) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(row["company_code"], row["basis"]) for row in rows] == [
        ("1001", "reported"),
        ("1002", "outlook"),
        ("1003", "risk"),
    ]


def test_a_company_one_link_away_comes_with_the_sentence_that_links_it(tmp_path):
    bridge = pair("bridge", "2015-08-20", "猛暑", "野菜の価格が高騰した")
    publish(
        tmp_path,
        bridge,
        factors("early", "2015-08-01", "1001", "-野菜の値上がりにより、", RESULT),
        factors("hurt", "2015-11-01", "1002", "-野菜の値上がりにより、", RESULT),
        factors("explained", "2015-11-01", "1003", "-台風による野菜の値上がりにより、", RESULT),
    )
    rows = exposure("猛暑", data=tmp_path)
    assert rows[["company_code", "sign", "link", "via"]].to_numpy().tolist() == [["1002", "-", "indirect", bridge[0]]]
    assert exposure("猛暑", direct=True, data=tmp_path).empty


def test_a_company_that_gives_a_reason_of_the_other_sign_is_not_one_link_away(tmp_path):
    bridge = pair("bridge", "2015-08-20", "原油高", "運賃が上がった")
    explained = factors("a", "2015-11-01", "1001", "-受注の増加に伴い物流費が増え、", RESULT)
    plain = factors("b", "2015-11-01", "1002", "-物流費が増え、", RESULT)
    assert signs(tmp_path, "原油高", bridge, explained, plain) == [("1002", "-")]


def test_one_reason_among_many_is_no_link(tmp_path):
    causes = ("猛暑", "円安", "円安", "原油高", "人件費の上昇")
    reasons = [pair(f"r{n}", "2015-08-20", cause, "物価が上昇した") for n, cause in enumerate(causes)]
    hurt = factors("hurt", "2015-11-01", "1001", "-物価の上昇により、", RESULT)
    assert signs(tmp_path, "猛暑", *reasons, hurt) == []
    assert signs(tmp_path, "円安", *reasons, hurt) == [("1001", "-")]


def test_an_undated_filing_counts_unless_a_date_is_given(tmp_path):
    undated = factors("a", None, "1001", "+猛暑により、", RESULT)
    assert signs(tmp_path, "猛暑", undated) == [("1001", "+")]
    assert signs(tmp_path, "猛暑", undated, as_of="2030") == []


def test_nothing_is_one_link_away_from_a_bare_place(tmp_path):
    bridge = pair("news", "2015-08-20", "米国の利上げ", "円安が進んだ")
    helped = factors("a", "2015-11-01", "1001", "+円安により、", RESULT)
    assert signs(tmp_path, "米国の利上げ", bridge, helped) == [("1001", "+")]
    assert signs(tmp_path, "米国", bridge, helped) == []


@pytest.mark.parametrize(
    ("text", "same", "other"),
    [
        ("事業の売却", "+事業を譲渡したことにより、", "+土地の売却により、"),
        ("円安", "+ユーロ高により、", "+ドルに対してユーロ高となり、"),
        ("値上げ", "+価格の適正化が進み、", "+電力の供給不安や価格高騰で断熱材が伸び、"),
        ("新製品", "+新商品が伸び、", "+新工場が稼働し、"),
        ("生産の増加", "+生産量が増え、", "+製造業向けが伸び、"),
    ],
)
def test_a_phrase_does_not_find_what_only_shares_a_word(tmp_path, text, same, other):
    documents = factors("a", "2015-11-01", "1001", same, RESULT), factors("b", "2015-11-01", "1002", other, RESULT)
    assert signs(tmp_path, text, *documents) == [("1001", "+")]


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("公共投資の減少", "-地域公共事業や通信事業の売上が減り、"),
        ("住宅着工の増加", "+住宅部門は、引き合いが増え、"),
        ("景気の回復", "-景気回復の足取りが重く、"),
        ("土地の売却", "-土地の売却益の影響により、"),
    ],
)
def test_a_segments_name_or_a_sign_that_is_seldom_the_events_is_left_out(tmp_path, text, span):
    assert signs(tmp_path, text, factors("a", "2016-08-01", "1001", span, RESULT)) == []


def test_a_sentence_that_only_sets_the_scene_is_no_exposure(tmp_path):
    scene = factors("a", "2020-08-01", "1001", "+都市部ではテレワークが根付いています。")
    own = factors("b", "2020-08-01", "1002", "+テレワークにより、椅子の注文が増えています。")
    assert signs(tmp_path, "テレワーク", scene, own) == [("1002", "+")]


def test_what_is_said_of_an_industry_is_no_exposure_until_it_turns_to_the_company(tmp_path):
    industry = factors("a", "2016-08-01", "1001", "-製菓業界では、暖冬により販売が低調でした。")
    own = factors("b", "2016-08-01", "1002", "-製菓業界では競争が続き、当社も暖冬により販売が低調でした。")
    assert signs(tmp_path, "暖冬", industry, own) == [("1002", "-")]


def test_a_reason_of_the_companys_own_blocks_a_link_though_no_list_has_it(tmp_path):
    bridge = pair("bridge", "2015-08-20", "猛暑", "野菜の価格が上昇した")
    own = factors("a", "2015-11-01", "1001", "-産地の切替による野菜価格の上昇により、", RESULT)
    unexplained = factors("b", "2015-11-01", "1002", "-野菜価格の上昇により、", RESULT)
    assert signs(tmp_path, "猛暑", bridge, own, unexplained) == [("1002", "-")]


def test_an_exchange_loss_never_helps(tmp_path):
    assert signs(tmp_path, "為替差損", factors("a", "2016-08-01", "1001", "+為替差損は1億円にとどまり、", RESULT)) == []


def test_an_empty_lake_says_how_to_fill_it(tmp_path, caplog):
    Lake(tmp_path).create()
    with caplog.at_level("INFO"):
        assert ingaflow.exposure("猛暑", data=tmp_path).empty
        assert ingaflow.chain("猛暑", data=tmp_path).empty
    assert caplog.text.count("holds no documents yet") == 2


def test_a_link_through_demand_needs_two_witnesses(tmp_path):
    helped = factors("a", "2015-11-01", "1001", "+設備投資の増加により、", RESULT)
    one, two = (pair(name, "2015-08-20", "円安", f"設備投資が{name}") for name in ("増えた", "伸びた"))
    assert signs(tmp_path / "one", "円安", one, helped) == []
    assert signs(tmp_path / "two", "円安", one, two, helped) == [("1001", "+")]


def test_a_swing_with_no_direction_is_no_link(tmp_path):
    bridge = pair("bridge", "2015-08-20", "金融危機", "為替が乱高下した")
    assert signs(tmp_path, "金融危機", bridge, factors("a", "2015-11-01", "1001", "+為替の変動により、", RESULT)) == []
