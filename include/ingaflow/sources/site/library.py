"""Recognises IR library pages: a logistic regression over what the title, the headings and the links say."""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path

from ingaflow import models
from ingaflow.japanese.normalize import fold
from ingaflow.sources.site import relevance, vendors
from ingaflow.sources.site.page import Page
from ingaflow.sources.site.words import says

WEIGHTS = "weights.json"

_MENUS = ("filing", "results", "library", "investors", "disclosure", "news", "company", "other", "elsewhere")
_PERIOD = re.compile(r"四半期|\d月期|中間|通期|[1-4]q")


def features(page: Page) -> dict[str, float]:
    """The page's address is left out, so that saved pages can be judged too."""
    found: dict[str, float] = {}
    for place, text in (("title", page.title), ("heading", " ".join(page.headings[:6]))):
        found |= {f"{place}:{menu}": float(says(menu, fold(text))) for menu in _MENUS}
    files = [link for link in page.links if relevance.is_file(link)]
    pages = [link for link in page.links if link.how == "link" and not relevance.is_file(link)]
    promises = [relevance.promise(link) for link in files]
    counts = {
        "files": len(files),
        "files:filing": promises.count("filing"),
        "files:other": promises.count("other"),
        "files:period": sum(bool(_PERIOD.search(fold(f"{link.row}{link.column}"))) for link in files),
        "links": len(pages),
        "links:archive": sum(map(relevance.is_archive, pages)),
        "links:library": sum(says("library", link.label) for link in pages),
        "links:filing": sum(says("filing", link.label) for link in pages),
        "links:release": sum(map(relevance.is_release, pages)),
        "text:tanshin": page.text.count("短信"),
        "text:period": len(_PERIOD.findall(page.text)),
    }
    found |= {name: math.log1p(count) for name, count in counts.items()}
    found["share:filing"] = counts["files:filing"] / (len(files) + 1)
    found["share:period"] = counts["files:period"] / (len(files) + 1)
    found["vendor"] = float(any(link.how != "link" and vendors.is_loader(link.url) for link in page.links))
    return found


@dataclass(frozen=True)
class Recogniser:
    bias: float
    weights: dict[str, float]

    @classmethod
    def load(cls, model: Path | None = None) -> "Recogniser":
        return cls(**json.loads((models.locate("library", model) / WEIGHTS).read_text(encoding="utf-8")))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / WEIGHTS).write_text(json.dumps(vars(self), indent=1) + "\n", encoding="utf-8")

    def accepts(self, found: dict[str, float]) -> bool:
        return self.bias + sum(self.weights.get(name, 0.0) * value for name, value in found.items()) > 0

    def is_library(self, page: Page) -> bool:
        return self.accepts(features(page))
