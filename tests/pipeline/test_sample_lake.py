import pytest

from ingaflow.errors import IngaflowError
from ingaflow.lake.arrivals import stored_files
from ingaflow.lake.store import Lake
from ingaflow.pipeline.intake import take
from ingaflow.pipeline.sample_lake import for_sample
from tests.pipeline.lakes import write


def names(data):
    return [file.arrival.name for file in stored_files(Lake(data))]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_even_half_a_sample_in_the_default_folder_moves_aside_for_real_documents(tmp_path):
    with pytest.raises(KeyboardInterrupt), for_sample() as lake:
        take(lake, [write(tmp_path, "fictional.jsonl", "1")])
        raise KeyboardInterrupt
    assert names("data") == ["fictional.jsonl"]
    take(Lake(), [write(tmp_path, "real.jsonl", "2")])
    assert (names("data"), names("demo-data")) == (["real.jsonl"], ["fictional.jsonl"])


def test_the_sample_never_joins_real_documents(tmp_path):
    take(Lake(), [write(tmp_path, "real.jsonl", "2")])
    with for_sample() as lake:
        assert lake.address == str(tmp_path / "demo-data")
    with pytest.raises(IngaflowError, match="holds real documents"), for_sample("data"):
        pass
