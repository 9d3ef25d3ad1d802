"""A chain as GraphML, and as a picture. In both, an arrow runs from the earlier pair to the later one."""

import re
from collections import defaultdict
from typing import TYPE_CHECKING, Any
from xml.sax.saxutils import escape

import pyarrow as pa

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]
_START = "start"
_FIELDS = ("published_on", "company_code", "company_name", "cause", "subject", "effect", "sentence")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BOX, _HIGH, _COLUMN, _ROW, _MARGIN = 300, 62, 450, 72, 16
_STYLE = """
text { font: 12px "Hiragino Sans", "Yu Gothic", "Noto Sans CJK JP", sans-serif; fill: #1b2430 }
.minor { font-size: 10px; fill: #566170 }
rect { fill: #f6f8fb; stroke: #8793a3 }
.start rect { fill: #fff3d6; stroke: #a87400 }
.link { fill: none; stroke: #8793a3; marker-end: url(#arrow) }
"""


def to_graphml(rows: "pa.Table | pd.DataFrame", start: str, toward: str = "effects") -> str:
    """The rows of `chain` for Gephi, yEd, Cytoscape or networkx. `start` names what it was asked."""
    import networkx as nx

    graph: Any = nx.DiGraph()
    for name, node in _nodes(rows, start).items():
        fields = {field: _clean(node[field]) for field in ("label", *_FIELDS) if node.get(field) is not None}
        graph.add_node(name, depth=node["depth"], **fields)
        if node["depth"]:
            ends = (node["parent"], name) if toward == "effects" else (name, node["parent"])
            link = {field: node[field] for field in ("score", "event", "support") if node[field] is not None}
            graph.add_edge(*ends, **link)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + "\n".join(nx.generate_graphml(graph)) + "\n"


def to_svg(rows: "pa.Table | pd.DataFrame", start: str, toward: str = "effects") -> str:
    """The rows of `chain` as a tree, with causes on the left. Pointing at a box shows its sentence."""
    nodes = _nodes(rows, start)
    deepest = max(node["depth"] for node in nodes.values())
    children: dict[str, int] = defaultdict(int)
    line = 0
    for node in nodes.values():  # in depth-first order, a first child stands beside its parent
        line += bool(children[node["parent"]])
        children[node["parent"]] += 1
        node["x"] = _MARGIN + _COLUMN * (node["depth"] if toward == "effects" else deepest - node["depth"])
        node["y"] = _MARGIN + _ROW * line
    shapes = [_arrow(nodes[node["parent"]], node) for node in nodes.values() if node["depth"]]
    shapes += map(_box, nodes.values())
    width, height = 2 * _MARGIN + _COLUMN * deepest + _BOX, 2 * _MARGIN + _ROW * line + _HIGH
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"',
            f' viewBox="0 0 {width} {height}">',
            f"<title>{_text(start)}</title><style>{_STYLE}</style>",
            '<marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" orient="auto">',
            '<path d="M0 0L8 4L0 8z" fill="#8793a3"/></marker>',
            f'<path d="M0 0H{width}V{height}H0z" fill="#fff"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def _nodes(rows: "pa.Table | pd.DataFrame", start: str) -> dict[str, Row]:
    """The start and then each pair, by id. A pair whose parent is not among the rows hangs from the start."""
    links = (rows if isinstance(rows, pa.Table) else pa.Table.from_pandas(rows)).to_pylist()
    root, nodes = _START, {_START: {"label": start, "depth": 0, "parent": None}}
    if links and links[0]["parent_pair_id"]:
        root, first = links[0]["parent_pair_id"], {field: links[0][f"parent_{field}"] for field in _FIELDS}
        nodes = {root: first | {"label": _label(first), "depth": 0, "parent": None}}
    for link in links:
        parent = link["parent_pair_id"] if link["parent_pair_id"] in nodes else root
        nodes[link["pair_id"]] = link | {"label": _label(link), "parent": parent}
    return nodes


def _label(pair: Row) -> str:
    return f"{pair['cause']} → {pair['subject'] or ''}{pair['effect']}"


def _box(node: Row) -> str:
    x, y = node["x"], node["y"]
    lines = [("", 36, _text(node["label"], 46))]
    if node.get("cause"):
        lines = [
            ("minor", 15, _text(f"{node['published_on']} {node['company_name'] or ''}", 54)),
            ("", 34, _text(node["cause"], 46)),
            ("", 52, _text(f"→ {node['subject'] or ''}{node['effect']}", 46)),
        ]
    texts = "".join(f'<text class="{style}" x="{x + 8}" y="{y + down}">{text}</text>' for style, down, text in lines)
    return (
        f'<g class="{"pair" if node["depth"] else "start"}">'
        f"<title>{_text(node.get('sentence') or node['label'])}</title>"
        f'<rect x="{x}" y="{y}" width="{_BOX}" height="{_HIGH}" rx="6"/>{texts}</g>'
    )


def _arrow(parent: Row, node: Row) -> str:
    """The line turns close to the parent, so that each child has a straight stretch for its label."""
    onward = parent["x"] < node["x"]
    edge, end = (parent["x"] + _BOX, node["x"]) if onward else (parent["x"], node["x"] + _BOX)
    turn, middle = edge + (18 if onward else -18), node["y"] + _HIGH // 2
    points = [(edge, parent["y"] + _HIGH // 2), (turn, parent["y"] + _HIGH // 2), (turn, middle), (end, middle)]
    path = " ".join(f"{x},{y}" for x, y in (points if onward else points[::-1]))
    left, score = min(turn, end) + 6, "" if node["score"] is None else f"{node['score']:.2f}"
    return (
        f'<polyline class="link" points="{path}"/>'
        f'<text class="minor" x="{left}" y="{middle - 5}">{_text(node["event"] or "", 23)}</text>'
        f'<text class="minor" x="{left}" y="{middle + 13}">{score}</text>'
    )


def _clean(value: object) -> str:
    return _NOT_XML.sub("", str(value))


def _text(value: str, cells: int | None = None) -> str:
    from rich.cells import cell_len, set_cell_size

    fits = cells is None or cell_len(value) <= cells
    return escape(_clean(value if fits else set_cell_size(value, (cells or 0) - 2).rstrip() + "…"))
