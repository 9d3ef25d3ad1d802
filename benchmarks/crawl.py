"""A first crawl of 300 simulated hosts, against the time that politeness alone requires.

Each host is a loopback address of its own (127.77.x.y, which Linux routes without set-up), served by another process.
A few companies keep their list and files on one shared vendor host. The floor is the busiest host's pauses.
"""

import asyncio
import json
import multiprocessing
import tempfile
import time
from collections import defaultdict
from datetime import date
from itertools import pairwise
from multiprocessing.connection import Connection
from pathlib import Path

from ingaflow.lake.store import Lake
from ingaflow.pipeline.crawl import Sources, crawl
from ingaflow.sample.pdf import Filing, render

YEARS = range(2016, 2024)
VENDOR_CLIENTS = 3
VENDOR_YEARS = YEARS[-3:]


def measure(hosts: int = 300, delay: float = 1.0) -> dict[str, float]:
    """Wall time over the floor, and the shortest pause that any host saw over the one that was asked for."""
    ours, theirs = multiprocessing.Pipe()
    server = multiprocessing.get_context("spawn").Process(target=_serve, args=(hosts, theirs), daemon=True)
    server.start()
    with tempfile.TemporaryDirectory() as folder:
        companies = Path(folder, "companies.csv")
        companies.write_text("code,url\n" + "".join(f"{2000 + n},{url}\n" for n, url in enumerate(ours.recv())))
        started = time.monotonic()
        summary = crawl(Lake(Path(folder, "lake")), Sources(companies, delay=delay))
        seconds = time.monotonic() - started
    ours.send(None)
    asked_at = ours.recv()
    server.join()
    if summary.documents != (hosts - VENDOR_CLIENTS) * len(YEARS) + VENDOR_CLIENTS * len(VENDOR_YEARS):
        raise RuntimeError(f"filings were missed: {summary}")
    floor = (max(map(len, asked_at)) - 1) * delay
    shortest = min(later - earlier for times in asked_at for earlier, later in pairwise(times))
    return {"crawl / politeness": seconds / floor, "shortest pause / delay": shortest / delay}


def _page(title: str, links: dict[str, str], more: str = "") -> bytes:
    menu = {f"/products/{number}.html": f"製品 {number}" for number in range(80)}
    items = "".join(f'<li><a href="{url}">{label}</a></li>' for url, label in {**menu, **links}.items())
    return (
        f"<html><head><title>{title}</title></head><body><h1>{title}</h1><ul>{items}</ul>{more}</body></html>".encode()
    )


def _filings(years: range, folder: str = "") -> dict[str, str]:
    return {f"{folder}/pdf/{year}.pdf": f"{year}年3月期 決算短信" for year in years}


def _serve(hosts: int, pipe: Connection) -> None:
    pdfs = {year: render(Filing(published_on=date(year, 5, 12), fiscal_year_end=date(year, 3, 31))) for year in YEARS}
    pages = {
        "/robots.txt": b"User-agent: *\nDisallow: /search\n",
        "/": _page("会社", {"/ir/": "IR情報"}),
        "/ir/": _page("IR情報", {"/ir/library/": "IR資料室"}),
        "/ir/library/": _page("決算短信", {**_filings(YEARS[5:]), "a.html": "2020年", "b.html": "過去の資料"}),
        "/ir/library/a.html": _page("決算短信", _filings(YEARS[3:5])),
        "/ir/library/b.html": _page("決算短信", _filings(YEARS[:3])),
    }
    asked_at: dict[int, list[float]] = defaultdict(list)
    urls: list[str] = []

    def body(host: int, path: str) -> bytes:
        if path.endswith(".pdf"):
            return pdfs[int(path[-8:-4])] + f"\n%{host}{path}\n".encode()  # every company's files are its own
        if path.endswith(".js"):
            links = _filings(VENDOR_YEARS, path.partition("/ja/")[0])
            return f"list({json.dumps({'item': [{'link': url, 'title': links[url]} for url in links]})})".encode()
        if path == "/ir/library/" and host < VENDOR_CLIENTS:
            script = f"{urls[hosts]}V4Public/EIR/{2000 + host}/ja/announcement/announcement_1.js"
            return _page("決算短信", {}, f'<script src="{script}"></script>')
        return pages.get(path, b"")

    async def listen(host: int) -> None:
        async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            while line := await reader.readline():
                await reader.readuntil(b"\r\n\r\n")
                asked_at[host].append(time.monotonic())
                content = body(host, line.split()[1].decode())
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(content), content))
            writer.close()

        server = await asyncio.start_server(answer, f"127.77.{host // 250}.{host % 250 + 1}", 0)
        urls.append("http://{}:{}/".format(*server.sockets[0].getsockname()))

    async def run() -> None:
        for host in range(hosts + 1):
            await listen(host)
        pipe.send(urls[:hosts])
        await asyncio.to_thread(pipe.recv)
        pipe.send(list(asked_at.values()))

    asyncio.run(run())


if __name__ == "__main__":
    for name, ratio in measure().items():
        print(f"{name}: {ratio:.2f}")
