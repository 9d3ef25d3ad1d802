import json
from datetime import date
from xml.etree import ElementTree

import networkx as nx
import pytest

from ingaflow.cli.main import main
from ingaflow.errors import IngaflowError
from ingaflow.lake import partitions
from ingaflow.lake.tables import EVENTS
from ingaflow.pipeline.chain import link
from ingaflow.query.chain import chain
from ingaflow.query.graph import to_graphml, to_svg
from tests.chains.lakes import STORY, pair, publish


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    lake = publish(tmp_path_factory.mktemp("lake"), *STORY)
    link(lake)
    return lake.address


def steps(rows):
    return list(zip(rows.depth, rows.pair_id, strict=True))


def test_a_phrase_walks_toward_effects_with_both_sentences_and_dates(data):
    rows = chain("為替が円安に振れた", depth=4, data=data)
    assert steps(rows) == [(1, "yen"), (2, "prices"), (3, "thrift")]
    second = rows.iloc[1]
    assert (second.parent_pair_id, second.event) == ("yen", "原材料価格↑")
    assert (second.parent_published_on, second.published_on) == (date(2015, 1, 10), date(2015, 4, 10))
    assert (second.parent_sentence, second.sentence) == (STORY[0][0], STORY[1][0])
    assert 0.9 < second.score < 1


def test_a_pair_or_a_company_walks_toward_causes(data):
    assert steps(chain(pair="thrift", toward="causes", data=data)) == [(1, "prices"), (2, "yen")]
    assert steps(chain(company="架空1001", toward="causes", data=data)) == [(1, "late")]
    assert steps(chain(company="1001", toward="causes", window_weeks=80, data=data)) == [(1, "late"), (2, "thrift")]


def test_each_item_of_a_phrase_starts_a_walk_and_an_opposite_does_not(data):
    assert steps(chain("円高や人材の不足", depth=1, data=data)) == [(1, "prices")]


def test_dates_bound_a_walk(data):
    assert steps(chain("円安", depth=4, as_of="2015-04", data=data)) == [(1, "yen"), (2, "prices")]
    assert steps(chain("買い控え", toward="causes", depth=4, since="2015-05-01", data=data)) == [(1, "thrift")]
    with pytest.raises(IngaflowError, match="no pair thrift"):
        chain(pair="thrift", as_of="2015-04", data=data)


def test_quarters_that_are_not_linked_yet_give_the_same_answer(data, tmp_path):
    link(publish(tmp_path, STORY[0], pair("prices", "2015-04-10", "暖冬", "雪が少ない")))
    publish(tmp_path, *STORY[1:])
    assert chain("円安", depth=4, data=tmp_path).equals(chain("円安", depth=4, data=data))


def test_a_walk_never_returns_to_an_event(tmp_path):
    spiral = [
        pair(f"p{month}", f"2015-0{month}-01", *("物価の上昇", "賃金の上昇")[:: 1 if month % 2 else -1])
        for month in range(1, 7)
    ]
    publish(tmp_path, *spiral, pair("out", "2015-08-01", "賃上げ", "個人消費が伸びた"))
    assert steps(chain(pair="p1", depth=6, width=None, data=tmp_path)) == [(1, "out")]


def test_width_keeps_one_of_each_story_before_a_second_of_any(tmp_path, caplog):
    many = [pair(f"p{year}", f"{year}-08-01", "猛暑", "電力需要が増えた") for year in range(2010, 2016)]
    publish(tmp_path, *many, *(pair(f"v{year}", f"{year}-08-01", "猛暑", "野菜が高騰した") for year in (2010, 2012)))
    caplog.set_level("INFO")
    rows = chain("猛暑", width=2, data=tmp_path)
    assert list(zip(rows.pair_id, rows.support, strict=True)) == [("p2015", 6), ("v2012", 2)]
    assert "--all" in caplog.text
    assert len(chain("猛暑", width=None, data=tmp_path)) == 8


@pytest.mark.parametrize("text", ["冷夏", "'; DROP TABLE events; --", "円安'||?||$1%"])
def test_any_text_is_only_a_phrase(data, text, caplog):
    caplog.set_level("INFO")
    rows = chain(text, toward="causes", data=data)
    assert rows.empty and "pair_id" in rows
    assert "--toward effects" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "give one start"),
        ({"text": "円安", "pair": "yen"}, "give one start"),
        ({"text": "の影響"}, "names no event"),
        ({"text": "円安" * 200}, "at most 300"),
        ({"text": "円安", "toward": "up"}, "effects or causes"),
        ({"text": "円安", "depth": 0}, "1 or more"),
        ({"text": "円安", "since": "2016", "as_of": "2015"}, "backwards"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(data, arguments, message):
    with pytest.raises(IngaflowError, match=message):
        chain(**arguments, data=data)


def test_the_command_prints_a_table_json_and_graphml(data, capsys):
    def output(*arguments):
        assert main(["chain", "--data", data, *arguments]) == 0
        return capsys.readouterr().out

    table = output("--pair", "yen")
    assert all(text in table for text, _, _ in STORY[:3])
    assert [json.loads(line)["depth"] for line in output("円安", "--format", "json").splitlines()] == [1, 2]
    graph = nx.parse_graphml(output("--pair", "thrift", "--toward", "causes", "--format", "graphml"))
    assert sorted(graph.edges) == [("prices", "thrift"), ("yen", "prices")]
    assert graph.nodes["yen"]["published_on"] == "2015-01-10"


def test_a_document_stays_text_in_a_picture_and_in_graphml(tmp_path):
    publish(tmp_path, pair("a", "2015-01-10", "円安", "<script>&輸出\x0bが増えた"))
    rows = chain("円安", data=tmp_path)
    picture = ElementTree.fromstring(to_svg(rows, "<円安>"))
    assert not picture.findall(".//{*}script")
    assert len(picture.findall(".//{*}rect")) == 2
    assert "<script>&輸出が増えた" in "".join(picture.itertext())
    assert nx.parse_graphml(to_graphml(rows, "<円安>")).nodes["start"]["label"] == "<円安>"


def test_events_that_older_code_stored_are_read_again(data, tmp_path):
    lake = publish(tmp_path, *STORY)
    link(lake)
    rows_part = partitions.stored_fingerprint(lake, EVENTS, "2015Q1").split("-")[0]
    partitions.publish(lake, EVENTS, "2015Q1", EVENTS.schema.empty_table(), f"{rows_part}-older")
    assert chain("円安", data=tmp_path).equals(chain("円安", data=data))


def test_what_one_of_many_says_comes_last_and_leads_no_further(tmp_path):
    crowd = [pair(f"p{n}", f"{1990 + n}-08-01", "猛暑", "電力需要が増えた") for n in range(25)]
    stray = pair("stray", "2014-08-01", "猛暑", "円安が進んだ")
    publish(tmp_path, *crowd, stray, pair("next", "2014-09-01", "円安", "輸出が増えた"))
    assert "stray" not in set(chain("猛暑", data=tmp_path).pair_id)
    assert steps(chain("猛暑", width=None, data=tmp_path))[25:] == [(1, "stray")]


def test_a_sentence_stands_once_in_a_chain_and_in_a_table_of_every_link(tmp_path, capsys):
    text, table, (outer,) = pair("outer", "2015-01-10", "円安", "燃料が値上がりして物流費が増えた")
    inner = outer | {"pair_id": "inner", "effect": "燃料が値上がりして"}
    publish(tmp_path, (text, table, [outer, inner]))
    assert len(chain("円安", data=tmp_path)) == 1
    assert len(chain("円安", width=None, data=tmp_path)) == 2
    assert main(["chain", "円安", "--all", "--data", str(tmp_path)]) == 0
    assert capsys.readouterr().out.count("〃") == 1


def test_a_phrase_finds_its_broader_event_last_and_neither_a_sibling_nor_a_tautology(tmp_path):
    causes = {"broader": "原材料高", "same": "鋼材価格の上昇", "sibling": "小麦価格の上昇"}
    publish(
        tmp_path,
        *(pair(name, "2015-01-10", cause, "設備投資が減った") for name, cause in causes.items()),
        pair("tautology", "2015-01-10", "鋼材価格の上昇", "鋼材が値上がりした"),
    )
    assert steps(chain("鋼材の値上がり", data=tmp_path)) == [(1, "same"), (1, "broader")]


def test_price_rises_link_across_news_but_not_across_companies(tmp_path):
    publish(
        tmp_path,
        pair("news", "2015-01-10", "円安", "値上げが続いた"),
        pair("other news", "2015-02-10", "値上げ", "買い控えが広がった"),
        pair("filing", "2015-02-10", "値上げ", "増収となりました", "1001"),
    )
    assert steps(chain(pair="news", data=tmp_path)) == [(1, "other news")]


def test_what_one_writer_says_unsurely_against_many_needs_all(tmp_path):
    crowd = [pair(f"p{year}", f"{year}-08-01", "猛暑", "電力需要が増えた") for year in range(2010, 2014)]
    publish(tmp_path, *crowd, pair("unsure", "2014-08-01", "猛暑", "金利が上がった", confidence=0.7))
    assert len(chain("猛暑", data=tmp_path)) == 4
    assert len(chain("猛暑", width=None, data=tmp_path)) == 5


def test_weather_as_an_effect_is_below_the_threshold_unless_nature_is_its_cause(tmp_path):
    publish(tmp_path, pair("odd", "2015-01-10", "株安", "暖冬"), pair("sound", "2015-01-10", "エルニーニョ", "暖冬"))
    assert list(chain("暖冬", toward="causes", width=None, data=tmp_path).pair_id) == ["sound"]
    rows = chain("暖冬", toward="causes", threshold=0, data=tmp_path)
    assert list(zip(rows.pair_id, rows.score, strict=True)) == [("sound", 1), ("odd", 0.4)]


def test_a_price_that_soars_is_not_one_that_was_raised(tmp_path):
    causes = {"raised": "値上げ", "soared": "価格の高騰", "rose": "値上がり"}
    publish(tmp_path, *(pair(name, "2015-01-10", cause, "買い控えが広がった") for name, cause in causes.items()))
    assert steps(chain("値上げ", data=tmp_path)) == [(1, "raised")]


def test_a_pair_hangs_from_the_parent_whose_story_more_documents_tell(tmp_path):
    publish(
        tmp_path,
        *(pair(f"told{n}", "2015-01-10", "円安", f"{word}が上がった") for n, word in enumerate(("物価", "生活費"))),
        pair("next", "2015-03-10", "物価の上昇", "節約志向が強まった"),
        pair("lone", "2015-02-20", "株安や円安", "物価が上がり、求人が減った"),
    )
    rows = chain("円安", width=None, data=tmp_path)
    assert list(rows[rows.pair_id == "next"].parent_pair_id) == ["told0"]


def test_a_walk_does_not_return_to_an_event_by_way_of_a_narrower_one(tmp_path):
    publish(
        tmp_path,
        pair("a", "2015-01-10", "円安", "物価が上がった"),
        pair("b", "2015-02-10", "物価の上昇", "値上げが続いた"),
        pair("c", "2015-03-10", "物価高", "節約志向が強まった"),
    )
    assert sorted(steps(chain(pair="a", window_weeks=5, data=tmp_path))) == [(1, "b")]


def test_a_phrase_finds_its_kinds_and_toward_effects_what_it_is_a_kind_of(tmp_path):
    publish(
        tmp_path,
        pair("costs", "2015-01-10", "コストの増加", "設備投資が減った"),
        pair("freight", "2015-01-10", "運賃の上昇", "求人が減った"),
        pair("why", "2015-01-10", "円安", "経費が増えた"),
    )
    assert steps(chain("物流費の上昇", depth=1, data=tmp_path)) == [(1, "freight"), (1, "costs")]
    assert steps(chain("コスト増", depth=1, data=tmp_path)) == [(1, "costs"), (1, "freight")]
    assert chain("物流費の上昇", toward="causes", data=tmp_path).empty


def test_a_phrase_with_no_place_starts_in_japan(tmp_path):
    causes = {"home": "景気の悪化", "abroad": "世界経済の減速"}
    publish(tmp_path, *(pair(name, "2015-01-10", cause, "求人が減った") for name, cause in causes.items()))
    assert steps(chain("景気の減速", data=tmp_path)) == [(1, "home")]


def test_a_walk_goes_on_from_an_unsure_pair_only_when_others_agree_or_it_is_the_start(tmp_path):
    def unsure(name, cause):
        return pair(name, "2015-01-10", cause, "物価が上がった", confidence=0.45)

    later = pair("next", "2015-02-10", "物価高", "節約志向が強まった")
    publish(tmp_path, unsure("alone", "円安"), unsure("a", "原油高"), unsure("b", "原油の値上がり"), later)
    assert steps(chain("円安", data=tmp_path)) == [(1, "alone")]
    assert (2, "next") in steps(chain("原油高", data=tmp_path))
    assert steps(chain(pair="alone", data=tmp_path)) == [(1, "next")]
