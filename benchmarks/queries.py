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

import duckdb
from fastapi.testclient import TestClient

import ingaflow
from ingaflow.web.app import create_app

WORDS = ("円安", "天候不順", "台風")
ROUNDS = 3


def measure(data: str | Path) -> dict[str, float]:
    """Each query's time over the LIKE's, as the median over the words.

    The LIKE opens a connection and fetches the matching rows of `causal_pairs` into a DataFrame.
    """
    pairs = f"read_parquet('{Path(data)}/tables/causal_pairs/*/*.parquet')"
    client = TestClient(create_app(data), "http://localhost")

    def like(word: str) -> object:
        with duckdb.connect() as connection:
            return connection.sql(f"SELECT * FROM {pairs} WHERE cause LIKE '%{word}%'").df()

    def page(address: str, word: str) -> object:
        return client.get(address.format(word=word)).raise_for_status()

    busiest = f"SELECT mode(company_code), any_value(document_id) FILTER (company_code IS NOT NULL) FROM {pairs}"
    ((code, document),) = duckdb.sql(busiest).fetchall()
    addresses = {
        "search": "/?cause={word}",
        "search, no filter": "/",
        "search by company": f"/?company={code}",
        "companies": "/companies",
        "company": f"/company/{code}",
        "document": f"/document/{document}",
        "topic": "/topic?q={word}",
        "chain": "/chain?q={word}",
        "products": "/products",
        "coverage": "/coverage",
    }
    works: dict[str, Callable[[str], object]] = {
        "search": lambda word: ingaflow.search(word, data=data),
        "search, newest 50": lambda word: ingaflow.search(word, limit=50, data=data),
        "chain, four rounds": lambda word: ingaflow.chain(word, depth=4, data=data),
        "exposure": lambda word: ingaflow.exposure(word, data=data),
        **{f"page: {name}": partial(page, address) for name, address in addresses.items()},
    }
    bare = {word: _seconds(like, word) for word in WORDS}
    return {
        name: round(statistics.median(_seconds(work, word) / bare[word] for word in WORDS), 2)
        for name, work in works.items()
    }


def _seconds(work: Callable[[str], object], word: str) -> float:
    """The best of a few rounds, which leaves out imports and a cold disk."""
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
