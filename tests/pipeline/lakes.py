"""Small inputs, and ways to look at a lake as a plain DuckDB user would."""

import json
import subprocess
import sys
from datetime import date
from pathlib import Path

import duckdb

import ingaflow
from ingaflow.lake.tables import TABLES
from ingaflow.sample.pdf import Filing, render

HEAT = "猛暑の影響により、清涼飲料の販売数量が増加しました。"
YEN = "円安の進行により、輸入原料の価格が上昇しました。"
SALES = "新商品の販売が好調であったことから、売上高は4,821百万円(前年同期比4.2%増)となりました。"
PLAIN = "当社グループは、引き続き品質の向上と新しい販路の開拓に取り組んでまいりました。"
FIRST_QUARTER = {"published_on": date(2014, 8, 5), "fiscal_year_end": date(2015, 3, 31), "quarter": 1}


def filing(**fields):
    return Filing(**{**FIRST_QUARTER, "results": HEAT + YEN + SALES + PLAIN, **fields})


def write(folder, name, content):
    """A filing, bytes, text, or a list of records, as a file."""
    if isinstance(content, Filing):
        content = render(content)
    elif isinstance(content, list):
        content = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in content)
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def glob(data, table):
    return f"{data}/tables/{table}/{'*/' if TABLES[table].partitioned else ''}data.parquet"


def sql(data, query):
    with duckdb.connect() as connection:
        for table in TABLES:
            if any(Path(data, "tables", table).rglob("*.parquet")):
                connection.execute(f"CREATE VIEW {table} AS FROM '{glob(data, table)}'")
        return connection.sql(query).fetchall()


def column(data, query):
    return [row[0] for row in sql(data, query)]


def contents(data):
    """Every row of every table, in the order of the files."""
    with ingaflow.connect(data) as connection:
        return {table: connection.sql(f"FROM {table}").to_arrow_table().to_pylist() for table in TABLES}


def differences(data, other, where="true"):
    """For each table, how many rows only one of two large lakes has."""
    counts = {}
    with ingaflow.connect(data) as ours, ingaflow.connect(other) as theirs:
        for name, table in TABLES.items():
            rows = f"FROM {name} WHERE {where if table.partitioned else 'true'}"
            ours.register("theirs", theirs.sql(rows).to_arrow_table())
            either = f"(({rows}) EXCEPT ALL FROM theirs) UNION ALL (FROM theirs EXCEPT ALL ({rows}))"
            counts[name] = ours.sql(f"SELECT count(*) FROM ({either})").fetchall()[0][0]
    return counts


def stamps(data):
    """When each published file was written."""
    tables = Path(data, "tables")
    return {str(path.relative_to(tables)): path.stat().st_mtime_ns for path in tables.rglob("*.parquet")}


def rebuilt(data, before):
    """The (table, quarter) files that were written since `before`."""
    changed = [name.split("/") for name, stamp in stamps(data).items() if before.get(name) != stamp]
    return {(parts[0], parts[1].removeprefix("quarter=")) for parts in changed if len(parts) == 3}


def command(*arguments):
    return [sys.executable, "-m", "ingaflow", *map(str, arguments)]


def cli(*arguments, **options):
    return subprocess.run(command(*arguments), capture_output=True, text=True, **options)
