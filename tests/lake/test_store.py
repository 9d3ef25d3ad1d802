from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pyarrow as pa
import pytest

from ingaflow.errors import IngaflowError
from ingaflow.lake import locks, partitions
from ingaflow.lake.checks import CheckError, check_quarter
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import LEXICON, TABLES

ENTRY = {"text": "を追い風に", "role": "clue", "origin": "entropy", "iteration": 1, "score": 0.9}


@pytest.fixture(params=["folder", "object store"])
def lake(request, tmp_path):
    return Lake(tmp_path / "it's [a] lake*" if request.param == "folder" else f"memory://{tmp_path.name}").create()


def test_a_published_file_carries_its_fingerprint_and_is_read_by_duckdb(lake):
    assert partitions.stored_fingerprint(lake, LEXICON, "2016Q2") is None
    partitions.publish(lake, LEXICON, "2016Q2", pa.Table.from_pylist([ENTRY]), "abc")
    assert partitions.stored_fingerprint(lake, LEXICON, "2016Q2") == "abc"
    assert partitions.connect(lake).sql("SELECT text, quarter FROM lexicon").fetchall() == [("を追い風に", "2016Q2")]
    assert list(lake.modified("tables")) == ["tables/lexicon/quarter=2016Q2/data.parquet"]


def test_a_write_that_fails_leaves_the_old_file(lake):
    lake.write_bytes("a/b", b"old")
    with pytest.raises(ZeroDivisionError), lake.replace("a/b") as file:
        file.write(b"half")
        raise ZeroDivisionError
    assert (lake.read_bytes("a/b"), lake.list("work/drafts")) == (b"old", [])


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ([ENTRY, ENTRY], "repeat a key"),
        ([{**ENTRY, "role": "suffix"}], "undeclared values: suffix"),
        ([{**ENTRY, "origin": None}], "origin is null"),
        ([{**ENTRY, "note": ""}], "undeclared columns: note"),
    ],
)
def test_rows_that_break_their_declaration_are_not_published(tmp_path, rows, fault):
    with pytest.raises(CheckError, match=fault):
        partitions.publish(Lake(tmp_path), LEXICON, "2016Q2", pa.Table.from_pylist(rows), "abc")
    assert not (tmp_path / "tables").exists()


@pytest.mark.parametrize(
    ("table", "damage", "fault"),
    [
        ("documents", lambda rows: rows.slice(0, 0), "lack their document"),
        ("sentences", lambda rows: rows.slice(0, 0), "pairs lack their sentence"),
        (
            "causal_pairs",
            lambda rows: rows.drop_columns("cause").append_column("cause", rows["effect"]),
            "causes are not",
        ),
    ],
)
def test_broken_references_and_offsets_stop_a_quarter(sample_lake, table, damage, fault):
    lake = Lake(sample_lake)
    tables = {name: partitions.read(lake, one, "2014Q2") for name, one in TABLES.items()}
    check_quarter(lake.duckdb(), "2014Q2", tables)
    with pytest.raises(CheckError, match=fault):
        check_quarter(lake.duckdb(), "2014Q2", {**tables, table: damage(tables[table])})


def test_a_lock_admits_one_holder_at_a_time(lake):
    lake.write_json("count", 0)

    def add(_):
        with lake.lock("count"):
            lake.write_json("count", lake.read_json("count") + 1)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add, range(8)))
    assert lake.read_json("count") == 8


def test_a_dead_holders_lease_is_taken_over(tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "LEASE_SECONDS", 0.3)
    lake = Lake(f"memory://{tmp_path.name}")
    lake.write_bytes("work/locks/publish", b"dead")
    with lake.lock("publish"):
        assert lake.read_bytes("work/locks/publish") != b"dead"
    assert not lake.exists("work/locks/publish")


def test_a_newer_format_and_a_missing_lake_are_refused(tmp_path):
    with pytest.raises(IngaflowError, match="no lake at"):
        Lake(tmp_path).require()
    Lake(tmp_path).write_json("format.json", {"version": 99})
    with pytest.raises(IngaflowError, match="upgrade ingaflow"):
        Lake(tmp_path)


def test_quarters_are_the_calendars():
    assert [partitions.quarter_of(day) for day in (date(1998, 3, 31), date(1998, 4, 1), None)] == [
        "1998Q1",
        "1998Q2",
        "undated",
    ]
    assert partitions.days_of("2016Q4") == (date(2016, 10, 1), date(2016, 12, 31))
