"""Kinds of document, as users write them in a manifest or a record."""

from typing import get_args

from ingaflow.japanese.normalize import fold
from ingaflow.records import Kind

_KINDS: dict[str, Kind] = {kind.replace("_", ""): kind for kind in get_args(Kind)} | {
    "決算短信": "tanshin",
    "短信": "tanshin",
    "訂正": "correction",
    "業績予想の修正": "forecast_revision",
    "有価証券報告書": "annual_report",
    "半期報告書": "interim_report",
    "四半期報告書": "interim_report",
    "ニュース": "news",
    "記事": "news",
    "その他": "other",
}


def parse_kind(text: str) -> Kind | None:
    """The kind that `text` names (annual_report, Annual report, 有価証券報告書), or None."""
    return _KINDS.get(text) or _KINDS.get(fold(text).replace("_", "").replace("-", ""))


def why_no_kind(text: str) -> str:
    """Why `parse_kind` refused `text`, for a message."""
    return f"the kind {text[:40]!r} is none of {', '.join(get_args(Kind))}"
