import logging

from ingaflow.pipeline.progress import track
from ingaflow.plural import counted


def test_only_one_takes_the_singular():
    assert [counted(number, "file") for number in (0, 1, 2000)] == ["0 files", "1 file", "2,000 files"]
    assert counted(2, "entry", "entries") == "2 entries"


def test_progress_over_one_thing_is_in_the_singular(caplog):
    with caplog.at_level(logging.INFO, "ingaflow"):
        track("terms", [1], 1, "lots of pages")
    assert "1/1 lot of pages" in caplog.text
