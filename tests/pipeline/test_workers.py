import os
import time
from functools import partial

import pytest

import ingaflow
from ingaflow.errors import IngaflowError
from ingaflow.pipeline import documents, workers
from ingaflow.sample.pdf import Segment
from tests.pipeline.lakes import PLAIN, filing, sql, write


def refuse(text):
    raise IngaflowError(text)


def hog():
    held = []
    while True:
        held.append(bytearray(b"x" * (20 << 20)))
        time.sleep(0.02)


def spin():
    while True:
        pass


def read_group(group, failures):
    """Stands where a native reader would, with files that crash it, hang it or make it swell."""
    results = []
    for place, name in enumerate(group):
        if place not in failures:
            workers.guard(place, workers.Limits(seconds=1, megabytes=400))
            {"crash": os.abort, "hang": spin, "swell": hog}.get(name, int)()
        results.append(failures.get(place, ("ok",))[0])
    return results


def crash_once(marker, group, failures):
    workers.guard(0)
    if not marker.exists():
        marker.touch()
        os.abort()
    return dict(failures)


def test_results_come_in_order():
    assert workers.run_all(partial(pow, 2), range(30), jobs=2) == [2**n for n in range(30)]


def test_an_error_in_a_worker_is_raised_as_it_was():
    with pytest.raises(IngaflowError, match="no such company"):
        workers.run_all(refuse, ["no such company"] * 20, jobs=2)


def test_a_crash_is_reported_and_the_next_call_works():
    with pytest.raises(workers.Died, match="crashed"):
        workers.isolated(os.abort)
    assert workers.isolated(len, "abc") == 3


def test_a_file_that_crashes_hangs_or_swells_costs_only_itself():
    (statuses,) = documents.surviving(read_group, ["good", "crash", "hang", "good", "swell", "good"])
    assert statuses == ["ok", "unreadable", "unreadable", "ok", "too_large", "ok"]


def test_one_crash_does_not_condemn_a_file(tmp_path):
    assert list(documents.surviving(partial(crash_once, tmp_path / "marker"), ["good"])) == [{}]


def test_a_pdf_over_the_time_limit_is_recorded_and_tried_again_under_a_higher_one(tmp_path):
    long = filing(segments=tuple(Segment(f"第{n}事業", PLAIN * 40) for n in range(25)))
    path, data = write(tmp_path, "long.pdf", long), tmp_path / "data"
    ingaflow.run(path, data, pdf_reader="pdfminer", document_seconds=0.01, chains=False)
    assert sql(data, "SELECT status, reason FROM documents") == [("unreadable", "reading took more than 0.01 seconds")]
    ingaflow.run(data=data, pdf_reader="pdfminer", chains=False)
    assert sql(data, "SELECT status, quarter FROM documents") == [("ok", "2014Q3")]
