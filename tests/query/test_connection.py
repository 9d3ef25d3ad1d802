from ingaflow.lake.tables import TABLES
from ingaflow.query.connection import connect
from tests.query.lakes import DOCUMENTS, publish, publish_story


def test_has_a_view_for_every_table(tmp_path):
    with connect(publish_story(tmp_path / "it's a lake")) as connection:
        names = {name for (name,) in connection.sql("SHOW TABLES").fetchall()}
        assert names == {*TABLES, "coverage", "source_outcomes"}
        assert connection.sql("SELECT count(*) FROM documents").fetchall() == [(len(DOCUMENTS),)]


def test_an_open_connection_neither_writes_nor_holds_up_a_run_and_sees_what_it_publishes(tmp_path):
    publish(tmp_path, DOCUMENTS[:1])
    files = set(tmp_path.rglob("*"))
    with connect(tmp_path) as connection:
        assert connection.sql("SELECT count(*) FROM causal_pairs").fetchall() == [(2,)]
        assert set(tmp_path.rglob("*")) == files
        publish(tmp_path, DOCUMENTS[:3])
        assert connection.sql("SELECT count(*) FROM causal_pairs").fetchall() == [(7,)]
