import json
import logging
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path

import pytest

from ingaflow.cli.main import main
from ingaflow.errors import IngaflowError
from ingaflow.lake.store import Lake
from ingaflow.pipeline import crawl as step
from ingaflow.pipeline.crawl import Sources, crawl
from ingaflow.reading.files import cover
from ingaflow.sample import site, story
from ingaflow.sources import companies, outcomes
from tests.sources.servers import arrivals, html, link, names, pdf, serve  # noqa: F401

KEY = "hush0123456789"


@pytest.fixture
def lake(tmp_path):
    return Lake(tmp_path / "lake")


@pytest.fixture
def library(serve):  # noqa: F811
    def start(*years, **pages):
        links = "".join(link(f"/{year}.pdf", f"{year}年3月期 決算短信") for year in years)
        return serve({"/": html("決算短信", links), **{f"/{year}.pdf": pdf(year) for year in years}, **pages})

    return start


def listing(tmp_path, *urls, **options):
    path = tmp_path / "companies.csv"
    path.write_text("code,url\n" + "".join(f"{9991 + number},{url}\n" for number, url in enumerate(urls)))
    return Sources(**{"companies": path, "delay": 0, "jobs": 1, **options})


def rows(lake):
    return {row["target"]: row for row in outcomes.read(lake).to_pylist()}


def test_the_command_collects_the_whole_sample_once(tmp_path, lake):
    with site.serve(tmp_path) as served:
        command = [
            "crawl",
            "--companies",
            served.companies,
            "--feeds",
            served.feeds,
            "--delay",
            0,
            "--data",
            lake.address,
        ]
        assert [main(list(map(str, command))) for _ in range(2)] == [0, 0]
    stored = Counter(arrival["source"] for arrival in arrivals(lake))
    assert stored.pop("company_site") == sum(filing.kind != "other" for filing in story.filings())
    assert stored.total() > 0
    assert {row["status"] for row in rows(lake).values()} == {"ok"}
    assert [company.code for company in companies.stored(lake)] == sorted(company.code for company in story.companies())


def test_nothing_happens_unless_a_source_is_configured(lake, capsys):
    assert crawl(lake, Sources()).outcomes == ()
    assert main(["crawl", "--data", lake.address]) == 1
    assert "no source is configured" in capsys.readouterr().err
    assert not Path(lake.root).exists()


def test_a_site_that_fails_keeps_its_last_success_and_stops_no_other(tmp_path, lake, library):
    first, second = library(2023), library(2024)
    sources = listing(tmp_path, first.url, second.url, "")
    crawl(lake, sources)
    success = rows(lake)["9991"]["succeeded_at"]
    first.pages["/"] = (403, {}, "")
    assert crawl(lake, sources).failures == {"company_site": 2}
    assert [row["status"] for row in rows(lake).values()] == ["blocked", "ok", "no_url"]
    assert rows(lake)["9991"]["succeeded_at"] == success < rows(lake)["9991"]["attempted_at"]
    crawl(lake, listing(tmp_path, second.url))
    assert list(rows(lake)) == ["9991"]


def test_codes_narrow_the_pass_and_not_the_stored_list(tmp_path, lake, library):
    first, second = library(2023), library(2024)
    sources = listing(tmp_path, first.url, second.url)
    assert crawl(lake, sources, scope="due", codes=["99920"]).documents == 1
    assert (first.pages.hits, len(companies.stored(lake))) == ([], 2)
    with pytest.raises(IngaflowError, match="9999 is not in the company list"):
        crawl(lake, sources, codes=["9999"])


def test_backfill_runs_side_by_side_crawl_a_site_once(tmp_path, lake, library):
    server = library(2023, 2024)
    sources = listing(tmp_path, server.url)
    with ThreadPoolExecutor(3) as pool:
        summaries = list(pool.map(lambda _: crawl(lake, sources, fresh_within=timedelta(days=1)), range(3)))
    assert sorted(summary.documents for summary in summaries) == [0, 0, 2]
    assert server.pages.paths == ["/", "/2023.pdf", "/2024.pdf"]


def test_the_pause_holds_from_one_pass_to_the_next(tmp_path, lake, library):
    server = library()
    for _ in range(2):
        crawl(lake, listing(tmp_path, server.url, delay=0.2))
    assert min(later.at - earlier.at for earlier, later in pairwise(server.pages.hits)) >= 0.19


def crash_on_2023(data):
    return os.kill(os.getpid(), signal.SIGKILL) if data == pdf(2023) else cover(data)


def test_a_pdf_that_crashes_the_reader_costs_only_itself(tmp_path, lake, library, monkeypatch):
    monkeypatch.setattr(step, "cover", crash_on_2023)
    monkeypatch.setattr(crash_on_2023, "__module__", "tests.pipeline.test_crawl")
    monkeypatch.setitem(sys.modules, "tests.pipeline.test_crawl", sys.modules[__name__])
    assert crawl(lake, listing(tmp_path, library(2023, 2024).url)).failures == {}
    assert names(lake) == ["2023.pdf", "2024.pdf"]


def test_a_killed_pass_is_taken_up_where_it_was(tmp_path, lake, library):
    server = library(*range(2010, 2025))
    sources = listing(tmp_path, server.url)
    command = ["-m", "ingaflow", "crawl", "--companies", sources.companies, "--delay", "0.3", "--data", lake.address]
    with subprocess.Popen([sys.executable, *command]) as process:
        while process.poll() is None and not lake.read_json("catalogue/sources/sites/9991.json", {}).get("files"):
            time.sleep(0.05)
        process.kill()
    server.pages.hits.clear()
    crawl(lake, sources)
    assert len(set(names(lake))) == 15
    assert "/2010.pdf" not in server.pages.paths
    assert "/2024.pdf" in server.pages.paths


def test_a_refused_key_fails_the_command_after_the_other_sources(tmp_path, lake, library, monkeypatch, capsys):
    server = library(2024, **{"/documents.json": '{"StatusCode": 401, "message": "denied"}'})
    monkeypatch.setenv("INGAFLOW_EDINET_KEY", KEY)
    monkeypatch.setenv("INGAFLOW_EDINET_URL", server.url)
    path = listing(tmp_path, server.url).companies
    assert main(["crawl", "--companies", str(path), "--delay", "0", "--data", lake.address]) == 1
    assert "refused the key" in capsys.readouterr().err
    assert (names(lake), rows(lake)["edinet"]["status"]) == (["2024.pdf"], "failed")


def test_the_key_is_in_no_log_file_or_repr(lake, serve, caplog):  # noqa: F811
    day = date.today() - timedelta(days=30)
    report = {"secCode": "999A0", "docTypeCode": "120", "xbrlFlag": "1", "submitDateTime": f"{day} 09:00"}
    listed = json.dumps({"results": [{"docID": f"S100000{number}", **report} for number in (1, 2)]})
    server = serve({"/documents.json": listed, "/documents/S1000001": b"PK", "/documents/S1000002": (500, {}, "")})
    sources = Sources(edinet_key=KEY, edinet_url=server.url, delay=0)
    with caplog.at_level(logging.DEBUG):
        summary = crawl(lake, sources, since=day, until=day)
    assert all(KEY in path for path in server.pages.paths)
    assert summary.documents == 1
    assert "documents.json" in caplog.text
    files = [path.read_text(errors="replace") for path in Path(lake.root).rglob("*") if path.is_file()]
    assert KEY not in f"{caplog.text}{sources!r}{summary!r}{rows(lake)}{arrivals(lake)}{files}"


def test_a_lake_that_is_no_folder_works(tmp_path, library):
    lake = Lake(f"memory://{tmp_path.name}")
    sources = listing(tmp_path, library(2024).url)
    assert [crawl(lake, sources).documents for _ in range(2)] == [1, 0]
