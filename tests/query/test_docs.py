import re
from pathlib import Path

import duckdb
import pytest

from ingaflow.query.connection import connect
from ingaflow.query.dictionary import dictionary

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture
def beside_the_lake(sample_lake, tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(sample_lake)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("INGAFLOW_DATA", raising=False)


def test_the_data_dictionary_is_current():
    regenerate = "run: python -m ingaflow.query.dictionary > docs/tables.md"
    assert (DOCS / "tables.md").read_text("utf-8") == f"{dictionary()}\n", regenerate


@pytest.mark.usefixtures("beside_the_lake")
@pytest.mark.parametrize("number", range(1, 11))
def test_each_question_has_an_answer_in_the_sample(number):
    query = blocks("questions.md", "sql")[number - 1]
    with connect() if number <= 7 else duckdb.connect() as connection:
        assert connection.sql(query).fetchall()


@pytest.mark.usefixtures("beside_the_lake")
def test_the_python_examples_give_rows():
    names = {}
    for code in blocks("querying.md", "python"):
        exec(code, names)
    frames = {name: len(value) for name, value in names.items() if type(value).__name__ == "DataFrame"}
    assert len(frames) >= 5
    assert all(frames.values()), frames
