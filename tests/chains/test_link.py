"""The chain step, through the tables that it publishes."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from ingaflow.chains.options import LinkOptions
from ingaflow.errors import IngaflowError
from ingaflow.lake import partitions
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import CHAIN_LINKS, EVENTS
from ingaflow.pipeline.chain import link
from tests.chains.lakes import STORY, pair, publish


def links(lake):
    with partitions.connect(lake) as connection:
        return sorted(connection.sql("SELECT from_pair_id, to_pair_id FROM chain_links").fetchall())


def linked(folder, *documents, **options):
    lake = publish(folder, *documents)
    link(lake, options=LinkOptions(**options))
    return links(lake)


def test_an_effect_links_to_each_later_cause_that_is_the_same_event(tmp_path):
    assert linked(tmp_path, *STORY) == [("prices", "thrift"), ("yen", "prices")]


def test_opposites_and_other_places_do_not_link(tmp_path):
    assert linked(
        tmp_path,
        pair("a", "2015-01-10", "金融緩和", "円安が進み、中国の景気は減速した"),
        pair("opposite", "2015-02-10", "円高が進んだこと", "輸出が減った"),
        pair("home", "2015-02-10", "景気の減速", "求人が減った"),
        pair("same", "2015-02-10", "中国経済の減速", "輸出が減った"),
    ) == [("a", "same")]


def test_an_effect_links_to_a_broader_cause_but_not_to_a_sibling_or_a_narrower_one(tmp_path):
    assert linked(
        tmp_path,
        pair("freight", "2015-01-10", "人手不足", "運賃が上がった"),
        pair("costs", "2015-01-10", "円安", "経費が増えた"),
        pair("broader", "2015-02-10", "コストの増加", "設備投資が減った"),
        pair("opposite", "2015-02-10", "コストの減少", "設備投資が増えた"),
        pair("sibling", "2015-02-10", "人件費の上昇", "求人が減った"),
    ) == [("costs", "broader"), ("freight", "broader")]


@pytest.mark.parametrize(
    ("effect", "cause", "same"),
    [
        ("買い控えが広がった", "消費の低迷", True),
        ("消費が冷え込んだ", "節約志向", True),
        ("消費が持ち直した", "節約志向", False),
        ("円高が進んだ", "為替の変動", True),
        ("為替が変動した", "円高", False),
    ],
)
def test_near_synonyms_link_both_ways_and_a_kind_one_way(tmp_path, effect, cause, same):
    earlier, later = pair("a", "2015-01-10", "金利の上昇", effect), pair("b", "2015-02-10", cause, "求人が減った")
    assert bool(linked(tmp_path, earlier, later)) == same


@pytest.mark.parametrize(
    ("cause", "effect", "links_on"),
    [
        ("株安", "景気は悪くなる", True),
        ("隣の駐車場の閉鎖", "景気は悪くなる", False),
        ("株安", "先行きは不透明になる", True),
        ("株安", "先行きは悪くなる", False),
    ],
)
def test_a_forecast_links_when_it_is_of_the_economy(tmp_path, cause, effect, links_on):
    later = pair("b", "2015-02-10", "景気の悪化や先行き不安", "求人が減った")
    assert bool(linked(tmp_path, pair("a", "2015-01-10", cause, effect, modality="outlook"), later)) == links_on


@pytest.mark.parametrize(("sign", "links_on"), [("+", True), ("-", False)])
def test_a_thing_that_is_only_named_moves_as_its_effect_implies(tmp_path, sign, links_on):
    later = pair("b", "2015-02-10", "インバウンドの影響", "売上が動いた", sign=sign)
    assert bool(linked(tmp_path, pair("a", "2015-01-10", "円安", "訪日客が増えた"), later)) == links_on


def test_a_companys_own_cost_is_no_broader_event_for_others(tmp_path):
    own = pair("own", "2015-01-10", "増員", "人件費が増加しました", "1001")
    assert not linked(tmp_path, own, pair("news", "2015-02-10", "コストの増加", "設備投資が減った"))


@pytest.mark.parametrize(
    ("cause", "effect", "columns", "links_on"),
    [
        ("電気代の値上げ", "感染者が減った", {}, False),
        ("ワクチン接種", "感染者が減った", {}, True),
        ("給料は増えず", "家賃や物価は上がった", {"clue": None}, False),
        ("燃料費が増え", "家賃や物価は上がった", {"clue": None}, True),
        ("株高", "個人消費は横ばいだった", {}, False),
        ("売上の減少", "円高が進んだ", {}, False),
        ("その影響", "円高が進んだ", {}, False),
    ],
)
def test_a_list_a_contrast_or_no_change_is_no_effect(tmp_path, cause, effect, columns, links_on):
    later = pair("b", "2015-02-10", effect, "求人が増えた")
    text, table, (row,) = pair("a", "2015-01-10", cause, effect)
    assert bool(linked(tmp_path, (text, table, [row | columns]), later)) == links_on


def test_last_years_event_links_to_nothing(tmp_path):
    earlier = pair("a", "2015-01-10", "金融緩和", "円安が進んだ")
    assert not linked(tmp_path, earlier, pair("b", "2015-06-10", "昨年の円安", "輸出が増えた"))


def test_a_link_is_strictly_later_and_within_the_window(tmp_path):
    days = {"before": "2015-01-09", "same": "2015-01-10", "last": "2016-01-09", "late": "2016-01-10", "undated": None}
    later = [pair(name, day, "円安", "輸出が増えた") for name, day in days.items()]
    assert linked(tmp_path, pair("a", "2015-01-10", "金融緩和", "円安が進んだ"), *later) == [("a", "last")]


@pytest.mark.parametrize(
    "event", ["麦茶の販売が伸びた", "人件費が増加した", "工場の稼働率が低下した", "製品を値上げした"]
)
def test_internal_events_link_only_within_their_company(tmp_path, event):
    assert linked(
        tmp_path,
        pair("a", "2015-05-10", "新工場の完成", event, "1001"),
        pair("own", "2015-08-10", event, "在庫が減少しました", "1001"),
        pair("other", "2015-08-10", event, "在庫が減少しました", "1002"),
        pair("news", "2015-08-10", event, "在庫が減少しました"),
    ) == [("a", "own")]


def test_empty_effects_repeats_and_nameless_speakers_link_nothing(tmp_path):
    assert not linked(
        tmp_path,
        pair("a", "2015-05-10", "新製品", "増収となりました", "1001"),
        pair("b", "2015-08-10", "増収", "増益となりました", "1001"),
        pair("c", "2015-05-10", "金融緩和", "円安が進みました", "1001", is_repeat=True),
        pair("d", "2015-08-10", "円安", "輸出が増えた"),
        pair("e", "2015-05-10", "長雨", "来客数が減った"),
        pair("f", "2015-08-10", "来客数の減少", "閉店を早めた"),
    )


def test_near_copies_of_one_statement_give_one_link(tmp_path):
    copies = [
        pair(f"copy{n}", f"2015-05-1{n}", cause, "緩やかな回復が続きました", f"100{n}", subject="わが国経済は")
        for n, cause in enumerate(("雇用環境の改善", "雇用情勢が改善したこと", "雇用の回復"))
    ]
    assert linked(tmp_path, *copies, pair("b", "2015-08-10", "景気の回復", "人手が不足した")) == [("copy2", "b")]


def test_only_stale_quarters_are_rebuilt_and_the_order_of_runs_does_not_matter(tmp_path):
    whole, stepwise = publish(tmp_path / "whole", *STORY), publish(tmp_path / "stepwise", *STORY[1:])
    assert link(whole) == ["2015Q1", "2015Q2", "2016Q3"]
    assert link(whole) == []
    assert link(stepwise, ["2016Q3"]) == ["2016Q3"]
    assert link(stepwise) == ["2015Q2"]
    publish(tmp_path / "stepwise", STORY[0])
    assert link(stepwise, jobs=2) == ["2015Q1", "2015Q2"]
    for table in (EVENTS, CHAIN_LINKS):
        for quarter in partitions.quarters(whole, table):
            name = partitions.file_of(table, quarter)
            assert whole.read_bytes(name) == stepwise.read_bytes(name)
    assert link(whole, options=LinkOptions(window_weeks=2)) == ["2015Q1", "2015Q2", "2016Q3"]
    assert links(whole) == []


def test_a_quarter_that_loses_its_pairs_loses_its_links(tmp_path):
    lake = publish(tmp_path, *STORY)
    link(lake)
    lake.remove("tables/causal_pairs/quarter=2015Q1")
    assert link(lake) == ["2015Q2"]
    assert links(lake) == [("prices", "thrift")]
    assert partitions.quarters(lake, EVENTS) == partitions.quarters(lake, CHAIN_LINKS) == ["2015Q2", "2016Q3"]


def test_a_run_with_nothing_stale_loads_no_heavy_library(tmp_path):
    link(publish(tmp_path, *STORY))
    script = (
        "import sys; from ingaflow.lake.store import Lake; from ingaflow.pipeline.chain import link;"
        "print(link(Lake(sys.argv[1])), {'pandas', 'gensim', 'scipy', 'fugashi', 'duckdb'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True) == "[] set()\n"


def documented_walk(lake):
    (query,) = re.findall("```sql\n(.*?)```", (Path(__file__).parents[2] / "docs/chains.md").read_text(), re.DOTALL)
    with partitions.connect(lake) as connection:
        return [(row["depth"], row["pair_id"]) for row in connection.sql(query).to_arrow_table().to_pylist()]


def test_the_documented_recursive_query_walks_the_links(tmp_path):
    lake = publish(tmp_path, *STORY, pair("easing", "2014-11-10", "金融緩和", "円安が進んだ"))
    link(lake)
    assert documented_walk(lake) == [(0, "prices"), (1, "yen"), (2, "easing")]


def test_the_documented_recursive_query_has_an_answer_in_the_sample(sample_lake):
    assert {0, 1, 2} <= {depth for depth, _ in documented_walk(Lake(sample_lake))}


def test_options_come_from_the_environment_and_bad_ones_are_named(monkeypatch):
    monkeypatch.setenv("INGAFLOW_CHAIN_METHOD", "paper")
    monkeypatch.setenv("INGAFLOW_CHAIN_WINDOW_WEEKS", "4")
    assert LinkOptions.from_environment(window_weeks=8) == LinkOptions("paper", 8)
    monkeypatch.setenv("INGAFLOW_CHAIN_THRESHOLD", "high")
    with pytest.raises(IngaflowError, match="INGAFLOW_CHAIN_THRESHOLD"):
        LinkOptions.from_environment()
    with pytest.raises(IngaflowError, match="from 0 to 1"):
        LinkOptions(threshold=75)
