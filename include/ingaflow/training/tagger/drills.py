"""Labelled sentences drawn from the templates of drills.txt."""

import random
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from ingaflow.training import labels
from ingaflow.training.labels import Labelled

NAME = "drill"
_SLOT = re.compile(r"\{(\w+)\}")
_MARK = re.compile(r"\[([ckePNR])(\d?)([+-]?)(\??) |(\])|(.)")
_PARTS = {"c": "cause", "k": "clue", "e": "effect"}
_LABELS = {"P": "positive", "N": "negative", "R": "result"}
_OPENING = {"text": "当期の概況を説明します。", "pairs": []}  # so that drills are not all first sentences


def draw(seed: int, most: int) -> list[Labelled]:
    """As many sentences as the templates ask for, or an even share of them where that is more than `most`."""
    lines = Path(__file__).with_name("drills.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split(" ", 1) for line in lines if line and not line.startswith("#")]
    choices = {name: rest.split()[1:] for name, rest in rows if not name.isdigit()}
    generator = random.Random(seed)

    def fill(template: str) -> str:
        return _SLOT.sub(lambda slot: fill(generator.choice(choices[slot[1]])), template)

    templates = [template for count, template in rows if count.isdigit() for _ in range(int(count))]
    step = len(templates) // (most + 1) + 1
    return [_parse(fill(template), generator.choice([0, 0, 1, 3])) for template in templates[step - 1 :: step]]


def _parse(marked: str, openings: int) -> Labelled:
    """All the marks but a cause or an effect of "previous" lie in the last sentence."""
    text, opened, factors = "", [], []
    pairs: dict[str, dict[str, Any]] = defaultdict(dict)
    before, stop, _ = _MARK.sub(r"\6", marked)[:-1].rpartition("。")
    shift = len(before + stop)
    for mark in _MARK.finditer(marked):
        if mark[1]:
            opened.append((mark, len(text) - shift))
        elif mark[6]:
            text += mark[6]
        else:
            opening, start = opened.pop()
            part, number, sign, outlook = opening.groups()[:4]
            if part in _LABELS:
                factors.append({"start": start, "end": len(text) - shift, "label": _LABELS[part], "sign": sign})
                continue
            pairs[number][_PARTS[part]] = [start, len(text) - shift] if start >= 0 else "previous"
            if part == "e":
                pairs[number] |= {"sign": sign, "modality": "outlook" if outlook else "actual"}
    earlier = [_OPENING] * openings + ([{"text": text[:shift], "pairs": []}] if shift else [])
    sentences = [*earlier, {"text": text[shift:], "pairs": list(pairs.values()), "factors": factors}]
    # Only filings are taught factors, and an opening is there to be read, not to be learned.
    document = labels.document(
        {"document": NAME, "genre": "statutory_report" if factors else "news", "sentences": sentences}
    )
    return replace(document, fragments=frozenset(range(openings)))
