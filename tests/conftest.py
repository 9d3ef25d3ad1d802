import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """Real documents and labels, which are not ours to commit."""
    folder = Path(os.environ.get("INGAFLOW_SHARED", Path(__file__).parents[2] / "shared"))
    if not folder.is_dir():
        pytest.skip("needs the corpus in ../shared")
    return folder


@pytest.fixture(scope="session", autouse=True)
def no_settings():
    """A developer's own lake, keys and sources stay out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("INGAFLOW_", "AIRFLOW_")) and name != "INGAFLOW_SHARED":
                patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def sample_files(tmp_path_factory):
    """The bundled sample: filings/<code>/*.pdf, news.jsonl and products/*.html."""
    from ingaflow.sample import story

    story.write(folder := tmp_path_factory.mktemp("sample"))
    return folder


@pytest.fixture(scope="session")
def sample_lake(tmp_path_factory, sample_files):
    """A lake built from the sample, with its company list. Copy it before writing to it."""
    import ingaflow
    from ingaflow.lake.store import Lake
    from ingaflow.sample import story
    from ingaflow.sources import companies

    data = tmp_path_factory.mktemp("lake")
    companies.store(Lake(data), story.companies())
    ingaflow.run(sample_files, data)
    return data
