"""Queries and explorer pages against a bare DuckDB LIKE over the same files, in CPU time.

python benchmarks/queries.py DATA
"""

import logging
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import quote

import duckdb
from fastapi.testclient import TestClient

import ingaflow
from ingaflow.web.app import create_app

WORDS = ("円安", "天候不順", "台風")
ROUNDS = 2


def measure(data: str | Path) -> dict[str, float]:
    """Each query's time over the LIKE's, as the median over the words.

    The LIKE only counts its matches, which is the least that it can do. A search for all rows alone is set against a
    LIKE that fetches them too.
    """
    pairs = f"read_parquet('{Path(data)}/tables/causal_pairs/*/*.parquet')"
    client = TestClient(create_app(data), "http://localhost")

    def like(columns: str, word: str) -> object:
        with duckdb.connect() as connection:
            return connection.sql(f"SELECT {columns} FROM {pairs} WHERE cause LIKE '%{word}%'").df()

    def page(address: str, word: str) -> object:
        return client.get(address.format(word=word)).raise_for_status()

    busiest = "mode((company_code, company_name)), max(document_id)"
    (((code, name), document),) = duckdb.execute(
        f"SELECT {busiest} FROM {pairs} WHERE company_code IS NOT NULL"
    ).fetchall()
    addresses = {
        "search": "/?cause={word}",
        "search, no filter": "/",
        "search by company": f"/?company={quote(name)}",
        "companies": "/companies",
        "company": f"/company/{code}",
        "document": f"/document/{document}",
        "topic": "/topic?q={word}",
        "chain": "/chain?q={word}",
        "products": "/products",
        "coverage": "/coverage",
    }
    works: dict[str, Callable[[str], object]] = {
        "search, newest 50": lambda word: ingaflow.search(word, limit=50, data=data),
        "chain, four rounds": lambda word: ingaflow.chain(word, depth=4, data=data),
        "exposure": lambda word: ingaflow.exposure(word, data=data),
        **{f"page: {name}": partial(page, address) for name, address in addresses.items()},
    }
    counting, fetching = ({word: _seconds(partial(like, each), word) for word in WORDS} for each in ("count(*)", "*"))
    ratios = {"search, all rows": _ratio(partial(ingaflow.search, data=data), fetching)}
    return ratios | {name: _ratio(work, counting) for name, work in works.items()}


def _ratio(work: Callable[[str], object], bare: dict[str, float]) -> float:
    return round(statistics.median(_seconds(work, word) / seconds for word, seconds in bare.items()), 2)


def _seconds(work: Callable[[str], object], word: str) -> float:
    """The best of the rounds, which leaves out imports and a cold disk."""
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        work(word)
        times.append(time.process_time() - start)
    return min(times)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    for name, ratio in measure(sys.argv[1]).items():
        print(f"{ratio:5.2f}x  {name}")
