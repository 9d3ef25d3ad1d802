from datetime import date

import pyarrow.parquet as pq
import pytest

import ingaflow
from ingaflow.errors import IngaflowError
from ingaflow.lake.store import Lake
from ingaflow.pipeline.amend import correct, forget
from ingaflow.records import Facts
from tests.pipeline.lakes import cli, column, filing, sql, write

LICENSED = "金融緩和の拡大により、円安が進行した。"
FREE = "長雨の影響により、野菜の価格が上昇した。"


@pytest.fixture
def inbox(tmp_path):
    records = [
        {"id": "1", "source": "licensed", "published_on": "2014-06-02", "text": LICENSED},
        {"id": "2", "source": "free", "published_on": "2014-06-03", "text": FREE},
    ]
    write(tmp_path / "inbox", "news.jsonl", records)
    write(tmp_path / "inbox", "filing.pdf", filing())
    return tmp_path / "inbox"


@pytest.fixture
def data(inbox, tmp_path):
    ingaflow.run(inbox, tmp_path / "data")
    return tmp_path / "data"


def holders(data, text):
    """The files of a lake that hold a text, compressed or not."""
    found = []
    for path in (path for path in data.rglob("*") if path.is_file()):
        held = str(pq.ParquetFile(path).read().to_pylist()) if path.suffix == ".parquet" else path.read_bytes()
        if (text if isinstance(held, str) else text.encode()) in held:
            found.append(path)
    return found


def test_a_forgotten_source_leaves_no_trace_and_does_not_come_back(data, inbox):
    assert column(data, "SELECT count(*) FROM chain_links")[0] > 0
    kept = sql(data, "SELECT pair_id, cause FROM causal_pairs WHERE cause NOT LIKE '金融緩和%'")
    assert len(forget(Lake(data), source="licensed")) == 1
    assert holders(data, "金融緩和") == []
    assert sql(data, "SELECT pair_id, cause FROM causal_pairs") == kept
    assert column(data, "SELECT count(*) FROM chain_links") == [0]

    more = [
        {"id": "3", "source": "licensed", "published_on": "2014-06-04", "text": "追加の" + LICENSED},
        {"id": "4", "source": "free", "published_on": "2014-06-05", "text": "再び" + FREE},
    ]
    write(inbox, "more.jsonl", more)
    ingaflow.run(inbox, data)
    assert holders(data, "金融緩和") == []
    assert column(data, "SELECT source_id FROM documents WHERE kind = 'news' ORDER BY 1") == ["2", "4"]


def test_a_forgotten_document_loses_its_original_and_is_not_taken_again(data, inbox):
    ((document_id, sha256),) = sql(data, "SELECT document_id, sha256 FROM documents WHERE kind = 'tanshin'")
    assert document_id in cli("forget", document_id, "--data", data, "--dry-run").stdout
    assert (data / "raw" / sha256[:2] / sha256).exists()

    assert cli("forget", document_id[:8], "--data", data).returncode == 0
    ingaflow.run(inbox, data)
    assert not (data / "raw" / sha256[:2] / sha256).exists()
    assert holders(data, "猛暑") == []
    assert column(data, "SELECT DISTINCT kind FROM documents") == ["news"]


def test_unknown_ids_and_sources_are_refused(data):
    with pytest.raises(IngaflowError, match="there are: free, licensed, local"):
        forget(Lake(data), source="licenced")
    with pytest.raises(IngaflowError, match="not the id of one document"):
        forget(Lake(data), ["0123456789"])


def test_a_correction_outlasts_a_manifest_and_a_new_reader_until_it_is_undone(data, inbox):
    (document_id,) = column(data, "SELECT document_id FROM documents WHERE kind = 'tanshin'")
    done = cli("correct", document_id, "--company-code", "９９９８", "--published-on", "H26.10.1", "--data", data)
    assert done.returncode == 0, done.stderr
    write(inbox, "manifest.csv", "file,company_code\nfiling.pdf,9997\n")
    ingaflow.run(inbox, data, pdf_reader="pdfminer")
    said = f"SELECT DISTINCT company_code, published_on, quarter FROM causal_pairs WHERE document_id = '{document_id}'"
    assert sql(data, said) == [("9998", date(2014, 10, 1), "2014Q4")]

    correct(Lake(data), document_id, Facts())
    assert sql(data, said) == [("9997", date(2014, 8, 5), "2014Q3")]


def test_one_record_of_a_file_can_be_corrected(data):
    (document_id,) = column(data, "SELECT document_id FROM documents WHERE source = 'free'")
    correct(Lake(data), document_id, Facts(kind="other"))
    forget(Lake(data), source="licensed")
    assert column(data, "SELECT kind FROM documents WHERE source = 'free'") == ["other"]
    assert column(data, "SELECT DISTINCT kind FROM causal_pairs") == ["tanshin"]


def test_a_records_correction_holds_when_its_file_grows(data, inbox):
    (document_id,) = column(data, "SELECT document_id FROM documents WHERE source = 'free'")
    correct(Lake(data), document_id, Facts(published_on=date(2014, 7, 1)))
    write(inbox, "news.jsonl", (inbox / "news.jsonl").read_text() + '{"text": "追記。"}\n')
    ingaflow.run(inbox, data)
    dated = f"SELECT published_on FROM documents WHERE document_id = '{document_id}'"
    assert column(data, dated) == [date(2014, 7, 1)]
    correct(Lake(data), document_id, Facts())
    assert column(data, dated) == [date(2014, 6, 3)]


def test_a_named_export_goes_whole_and_stays_out_when_it_grows(inbox, tmp_path):
    export, data = inbox / "news.jsonl", tmp_path / "data"
    ingaflow.run(export, data, source="vendor")
    assert len(forget(Lake(data), source="vendor")) == 2
    write(inbox, "news.jsonl", export.read_text() + '{"text": "追記。"}\n')
    ingaflow.run(inbox, data)
    assert column(data, "SELECT kind FROM documents") == ["tanshin"]


def test_a_forgotten_document_takes_its_copy_along(data, inbox):
    write(inbox, "again.pdf", filing(published_on=date(2014, 8, 20)))
    ingaflow.run(inbox, data)
    (original,) = column(data, "SELECT duplicate_of FROM documents WHERE status = 'duplicate'")
    assert len(forget(Lake(data), [original])) == 2
    assert holders(data, "猛暑") == []
