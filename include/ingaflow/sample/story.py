"""The bundled sample: five companies' filings, the news of the same years, and two product pages."""

import json
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from ingaflow.records import Company
from ingaflow.sample.pdf import Filing, Segment, render
from ingaflow.sample.wording import DATA, load


def write(folder: Path) -> None:
    """Writes filings/<code>/*.pdf, news.jsonl and products/*.html."""
    for filing in filings():
        path = folder / "filings" / filing.code / file_name(filing)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(render(filing))
    write_texts(folder, news())


def write_texts(folder: Path, stories: Iterable[dict[str, str]]) -> None:
    """Writes `stories` as news.jsonl, and the product pages."""
    (folder / "products").mkdir(parents=True, exist_ok=True)
    lines = [json.dumps(story, ensure_ascii=False) + "\n" for story in stories]
    (folder / "news.jsonl").write_text("".join(lines), encoding="utf-8")
    for page in (DATA / "products").iterdir():
        (folder / "products" / page.name).write_bytes(page.read_bytes())


def companies() -> list[Company]:
    """The companies under their latest names."""
    return [
        Company(code, _name(company, date.max), sector=company["sector"])
        for code, company in load("story")["companies"].items()
    ]


def filings() -> list[Filing]:
    found: dict[tuple[str, date], Filing] = {}
    for entry in load("story")["filings"]:
        fields = dict(entry)
        if "corrects" in fields:
            fields["attached"] = found[fields["code"], fields.pop("corrects")]
        found[entry["code"], entry["published_on"]] = _filing(fields)
    return list(found.values())


def news() -> list[dict[str, str]]:
    """Text records, oldest first."""
    return [json.loads(line) for line in (DATA / "news.jsonl").read_text(encoding="utf-8").splitlines()]


def file_name(filing: Filing) -> str:
    return f"{filing.published_on:%Y%m%d}.pdf"


def _filing(fields: dict[str, Any]) -> Filing:
    company = load("story")["companies"][fields["code"]]
    texts = fields.pop("segments", {})
    figures = zip(("sales", "sales_change_pct", "profit", "profit_change_pct"), fields.pop("figures", ()), strict=False)
    filing = Filing(name=_name(company, fields["published_on"]), **fields, **dict(figures))
    shares = company["segments"]
    return replace(
        filing,
        results=filing.results.format(**filing.figures),
        segments=tuple(Segment(name, text, round(filing.sales * shares[name])) for name, text in texts.items()),
        risks=company["risks"] if filing.kind == "tanshin" and filing.quarter == 4 else "",
    )


def _name(company: dict[str, Any], day: date) -> str:
    renamed = company.get("renamed")
    return renamed["to"] if renamed and day >= renamed["on"] else company["name"]
