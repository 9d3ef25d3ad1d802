"""Labelled sentences of one plain form, about no real company."""

import json
from itertools import product

CAUSES = ("暖冬", "新店の開業", "値上げの浸透", "部品の不足", "観光客の回復")
THINGS = ("売上高", "営業利益", "受注高", "経常利益")
MOVES = {"増加": ("positive", "+"), "減少": ("negative", "-")}


def write_labels(path, clue="により"):
    lines = []
    for number, (cause, thing, move) in enumerate(product(CAUSES, THINGS, MOVES)):
        text = f"{cause}{clue}、{thing}は{move}しました。"
        cut, (label, sign) = len(cause + clue) + 1, MOVES[move]
        pair = {"cause": [0, len(cause)], "clue": [len(cause), cut - 1], "effect": [cut, len(text) - 1], "sign": sign}
        factors = [
            {"start": 0, "end": cut, "label": label},
            {"start": cut, "end": len(text), "label": "result", "sign": sign},
        ]
        sentences = [{"text": text, "pairs": [pair], "factors": factors}, {"text": "以上です。", "pairs": []}]
        lines.append(json.dumps({"document": f"report-{number}", "genre": "tanshin", "sentences": sentences}))
    path.write_text("\n".join(lines), encoding="utf-8")
    return path
