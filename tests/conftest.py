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
