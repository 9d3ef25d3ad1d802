"""The paper's method, and the training of its vectors."""

import numpy as np
import pytest

from ingaflow import models
from ingaflow.chains import vectors
from ingaflow.chains.options import LinkOptions
from ingaflow.cli.main import main
from ingaflow.lake import partitions
from ingaflow.lake.selection import select_model
from ingaflow.pipeline.chain import link
from ingaflow.query.chain import chain
from tests.chains.lakes import pair, publish

MATERIALS, FOOD = "輸入する小麦や大豆など原材料の価格が上昇した", "食品メーカー各社が家庭用の商品を値上げした"
PAIRS = (
    pair("yen", "2015-01-10", "外国為替市場で円安が急速に進行したこと", MATERIALS),
    pair("prices", "2015-04-10", MATERIALS, FOOD),
    pair("short", "2015-04-11", MATERIALS, "減益"),
    pair("unrelated", "2015-04-12", "大型連休に観光地の旅館で宿泊客が増えたこと", "駅前でタクシーの乗客の行列が伸びた"),
    pair("late", "2016-09-01", MATERIALS, FOOD),
)


def similarity(one, other):
    first, second = (vectors.load(models.locate("vectors")).encode([vectors.content_words(t)]) for t in (one, other))
    return first, second, first.similarity(second).item()


def test_similarity_is_the_mean_of_three_normalised_cosines():
    first, second, score = similarity("猛暑で飲料の販売が伸びた", "猛暑でビールがよく売れる")
    parts = [(first.rare.data, first.rare.indices), (second.rare.data, second.rare.indices)]
    rare = [dict(zip(columns, weights, strict=True)) for weights, columns in parts]
    cosines = [sum(weight * rare[1].get(column, 0) for column, weight in rare[0].items())]
    cosines += [a @ b for a, b in zip(np.split(first.dense[0], 2), np.split(second.dense[0], 2), strict=True)]
    assert [len(each) for each in rare] == [3, 3] and cosines[0] > 0
    assert score == pytest.approx(np.mean([(cosine + 1) / 2 for cosine in cosines]), abs=0.001)


def test_a_span_is_like_itself_even_in_unseen_words():
    assert similarity("ズンダモチーズの需要", "ズンダモチーズの需要")[2] == 1


def test_the_window_the_word_count_and_the_threshold_decide_a_link(tmp_path):
    publish(tmp_path, *PAIRS)

    def found(**options):
        return sorted(chain(pair="yen", method="paper", depth=1, data=tmp_path, **options).pair_id)

    assert found() == ["prices"]
    assert found(min_words=1) == ["prices", "short"]
    assert found(window_weeks=104) == ["late", "prices"]
    assert found(threshold=0.2) == ["prices", "unrelated"]


def test_a_phrase_is_compared_with_the_last_window_before_the_date(tmp_path):
    publish(tmp_path, *PAIRS)
    rows = chain(FOOD, toward="causes", method="paper", as_of="2015-12-31", data=tmp_path)
    assert list(zip(rows.depth, rows.pair_id, rows.score, strict=True)) == [(1, "prices", 1), (2, "yen", 1)]


def test_vectors_trained_on_a_lake_link_it_and_make_its_links_stale(tmp_path):
    lake, options = publish(tmp_path / "lake", *PAIRS), LinkOptions("paper", threshold=0.95)
    assert link(lake, options=options) == ["2015Q1", "2015Q2", "2016Q3"]
    assert main(["train", "--task", "vectors", "--data", lake.address, "--out", str(tmp_path / "model")]) == 0
    select_model(lake, tmp_path / "model")
    assert link(lake, options=options) == ["2015Q1", "2015Q2", "2016Q3"]
    rows = partitions.connect(lake).sql("SELECT from_pair_id, to_pair_id, score FROM chain_links ORDER BY ALL")
    assert rows.fetchall() == [("yen", "prices", 1), ("yen", "short", 1)]
