import shutil
from datetime import date

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ingaflow
from ingaflow.chains.mentions import read_quarter
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import TABLES
from ingaflow.pipeline import intake
from ingaflow.pipeline.settings import Settings
from ingaflow.pipeline.steps import Steps
from ingaflow.pipeline.sweep import sweep
from tests.pipeline.lakes import HEAT, column, contents, filing, rebuilt, sql, stamps, write


@pytest.fixture
def data(sample_lake, tmp_path):
    return shutil.copytree(sample_lake, tmp_path / "data")


def test_the_sample_fills_the_tables(sample_lake):
    rows = contents(sample_lake)
    assert all(rows[table] for table in TABLES if table != "lexicon")
    assert {row["status"] for row in rows["documents"]} == {"ok"}
    assert column(sample_lake, "SELECT count(*) FROM causal_pairs WHERE cause LIKE '%猛暑%' AND sign = '+'")[0] > 0


def test_every_file_has_the_declared_schema_and_codes_are_text_in_pandas(sample_lake):
    for table in TABLES.values():
        for path in (sample_lake / "tables" / table.name).rglob("*.parquet"):
            assert pq.read_schema(path).equals(table.schema), path
    codes = pd.read_parquet(sample_lake / "tables" / "documents")["company_code"].dropna()
    assert "999A" in set(codes)
    assert all(isinstance(code, str) for code in codes)


def test_originals_are_kept_unchanged(sample_lake, sample_files):
    for name, sha256 in sql(sample_lake, "SELECT DISTINCT file_name, sha256 FROM documents"):
        assert (sample_lake / "raw" / sha256[:2] / sha256).read_bytes() == (sample_files / name).read_bytes()


def test_a_second_run_writes_nothing(data, sample_files):
    def written():
        return {
            path: path.stat().st_mtime_ns for path in data.rglob("*") if path.is_file() and "locks" not in path.parts
        }

    before = written()
    assert ingaflow.run(sample_files, data) == []
    assert written() == before


def test_a_deleted_partition_is_rebuilt(data, sample_lake):
    shutil.rmtree(data / "tables" / "causal_pairs" / "quarter=2014Q2")
    assert ingaflow.run(data=data) == ["2014Q2"]
    assert contents(data) == contents(sample_lake)


def test_a_late_filing_rebuilds_only_what_it_affects(data, tmp_path):
    before = stamps(data)
    ingaflow.run(write(tmp_path, "late.pdf", filing(code="998A", name="株式会社みなも製氷")), data)
    changed = rebuilt(data, before)
    assert {quarter for table, quarter in changed if table != "chain_links"} == {"2014Q3"}
    assert all("2014Q3" <= quarter <= "2015Q3" for _, quarter in changed)


def test_another_model_extracts_again_without_opening_an_original(data):
    before = stamps(data)
    shutil.rmtree(data / "raw")
    ingaflow.run(data=data, method="patterns", chains=False)
    assert column(data, "SELECT DISTINCT method FROM causal_pairs") == ["patterns"]
    assert column(data, "SELECT DISTINCT status FROM documents") == ["ok"]
    assert not any(table == "documents" for table, _ in rebuilt(data, before))


def test_old_models_work_is_swept_away(data, sample_lake):
    ingaflow.run(data=data, method="patterns", chains=False)
    catalogue = Steps(Lake(data), Settings()).catalogue
    sweep(catalogue, grace=0)
    assert {path.name for path in data.rglob("pairs-*")} == {f"pairs-{catalogue.extractor_version}.parquet"}
    ingaflow.run(data=data)
    assert contents(data) == contents(sample_lake)


def test_the_tables_do_not_depend_on_the_order_of_arrival_or_on_shards(sample_files, sample_lake, tmp_path):
    lake, inbox = Lake(tmp_path / "data"), tmp_path / "inbox"
    lake.write_bytes("catalogue/companies.json", (sample_lake / "catalogue" / "companies.json").read_bytes())
    files = sorted((path for path in sample_files.rglob("*") if path.is_file()), reverse=True)
    for lot in (files[0::2], files[1::2]):
        for path in lot:
            write(inbox, path.relative_to(sample_files), path.read_bytes())
        intake.take(lake, [inbox])
        steps = Steps(lake, Settings(jobs=1))
        for shard in reversed(steps.reading_shards(at_least=3)):
            steps.read(shard)
        for shard in steps.extraction_shards(at_least=2):
            steps.filter(shard)
            steps.extract(shard)
        steps.publish()
        steps.bootstrap()
        steps.chain()
    assert contents(lake.address) == contents(sample_lake)


def test_backfill_runs_in_any_order_give_the_tables_of_one_run(tmp_path):
    inbox = tmp_path / "inbox"
    write(inbox, "first.pdf", filing())
    write(inbox, "second.pdf", filing(published_on=date(2014, 11, 5), quarter=2))
    write(
        inbox,
        "news.jsonl",
        [{"published_on": "2014-02-03", "text": "金融緩和により、円安が進行した。"}, {"text": HEAT}],
    )
    ingaflow.run(inbox, tmp_path / "whole")

    lake = Lake(tmp_path / "backfilled")
    intake.take(lake, [inbox])
    published = []
    for quarter in ("2014Q4", "2014Q2", "2014Q3", "2014Q1"):
        steps = Steps(lake, Settings(), quarter)
        published.append(steps.publish())
        steps.bootstrap()
        steps.chain()
    assert published == [["2014Q4", "undated"], ["2014Q2"], ["2014Q3"], ["2014Q1"]]
    assert contents(lake.address) == contents(tmp_path / "whole")
    assert column(lake.address, "SELECT count(*) FROM chain_links")[0] > 0


def test_a_manifest_wins_and_a_newly_dated_document_leaves_undated(tmp_path):
    data, inbox = tmp_path / "data", tmp_path / "inbox"
    write(inbox, "a/memo.jsonl", [{"text": HEAT}])
    write(inbox, "b.pdf", filing())
    ingaflow.run(inbox, data, chains=False)
    assert column(data, "SELECT DISTINCT quarter FROM causal_pairs WHERE kind = 'news'") == ["undated"]

    write(inbox, "manifest.csv", "file,published_on,company_code\na/memo.jsonl,平成13年5月18日,\nb.pdf,,9998\n")
    ingaflow.run(inbox, data, chains=False)
    assert sql(data, "SELECT file_name, quarter, date_source, company_code FROM documents ORDER BY 1") == [
        ("a/memo.jsonl", "2001Q2", "manifest", None),
        ("b.pdf", "2014Q3", "cover", "9998"),
    ]
    assert column(data, "SELECT DISTINCT quarter FROM causal_pairs WHERE kind = 'news'") == ["2001Q2"]


def test_bad_files_are_recorded_and_the_batch_goes_on(tmp_path):
    data, inbox = tmp_path / "data", tmp_path / "inbox"
    write(inbox, "good.pdf", filing())
    write(inbox, "cut.pdf", b"%PDF-1.4\n1 0 obj")
    write(inbox, "empty.pdf", b"")
    (inbox / "dangling.pdf").symlink_to(inbox / "nowhere")
    with (inbox / "huge.pdf").open("wb") as file:
        file.truncate(600 << 20)
    ingaflow.run(inbox, data, chains=False)
    found = {
        name: (status, reason) for name, status, reason in sql(data, "SELECT file_name, status, reason FROM documents")
    }
    assert found.pop("good.pdf") == ("ok", None)
    assert found["huge.pdf"][0] == "too_large"
    assert len(found) == 4
    assert all(status != "ok" and reason for status, reason in found.values())

    (inbox / "huge.pdf").unlink()
    write(inbox, "huge.pdf", filing(code="9998"))
    ingaflow.run(inbox, data, chains=False)
    assert column(data, "SELECT status FROM documents WHERE file_name = 'huge.pdf'") == ["ok"]


def test_other_documents_give_pairs_only_when_asked(tmp_path):
    notice = write(tmp_path, "notice.pdf", filing(kind="other"))
    ingaflow.run(notice, tmp_path / "data", chains=False)
    assert column(tmp_path / "data", "SELECT count(*) FROM causal_pairs") == [0]
    ingaflow.run(data=tmp_path / "data", include_other=True, chains=False)
    assert column(tmp_path / "data", "SELECT count(*) FROM causal_pairs")[0] > 0


def test_a_file_of_many_records_is_split_into_parts(tmp_path):
    records = [{"id": str(n), "published_on": "2016-05-02", "text": f"第{n}号店は開店した。"} for n in range(17_000)]
    ingaflow.run(write(tmp_path, "many.jsonl", records), tmp_path / "data", chains=False)
    assert len(list((tmp_path / "data").rglob("sentences.parquet"))) == 2
    assert column(tmp_path / "data", "SELECT count(DISTINCT document_id) FROM sentences") == [17_000]


def test_the_companies_table_keeps_former_names(sample_lake):
    renamed = sql(sample_lake, "SELECT company_name, former_names, listed FROM companies WHERE len(former_names) > 0")
    assert len(renamed) == 1
    name, former, listed = renamed[0]
    assert listed and name not in former


def test_a_quarters_events_are_the_same_when_workers_share_it(sample_lake):
    lake = Lake(sample_lake)
    shares = [read_quarter(lake, "2014Q2", 3, share) for share in range(3)]
    assert sum(len(share) > 0 for share in shares) > 1
    assert pa.concat_tables(shares).equals(read_quarter(lake, "2014Q2"))
