"""Headings and headers as they are printed in a row: without list marks, brackets and trailing words."""

import re

from ingaflow.japanese.normalize import normalize

LONGEST_LABEL = 120

_MARK = re.compile(
    r"(?:[・●○◯〇◎■□◆◇▼▽▶▷►★☆✓✔☑・•‣→]|[-–](?= )|\((?:\d{1,2}|[a-zア-ン])\)|\d{1,2}(?:\.(?!\d)|\))|[QA]\d{0,2}[.:])\s*"
)
_BRACKETED = re.compile(r"【([^】]+)】|<([^>]+)>|〈([^〉]+)〉|《([^》]+)》|\[([^]]+)\]|「([^」]+)」")
_NOTE = re.compile(r"\(?(?:※|\*|注)\d{0,2}\)?$|:$")
_TITLE_PARTS = re.compile(r"[|│:]| [-–—] ")
_ABOUT = re.compile(
    r"(?:とは\??|について|の?(?:重要事項説明書?|ご案内|ご紹介|商品概要|商品案内|商品詳細)|の(?:概要|特[長徴]|詳細))$"
)


def unmarked(text: str) -> str:
    """Text without its leading list mark: ①, (1), 1., ・ or ■."""
    mark = _MARK.match(text)
    return text[mark.end() :] or text if mark else text


def bare(text: str, keep_spaces: bool = False) -> str:
    """A heading without its list mark, its note mark and the brackets around it."""
    text = unmarked(text)
    text = _NOTE.sub("", text).rstrip("■◆●★ \n") or text
    if bracketed := _BRACKETED.fullmatch(text):
        text = bracketed[bracketed.lastindex or 0]
    return text if keep_spaces else normalize(text)


def title_parts(title: str) -> list[str]:
    """`みなと火災保険｜商品一覧｜みなと損保` in its parts. The page's subject is usually first, and the site last."""
    return [part.strip() for part in _TITLE_PARTS.split(title[:200]) if part.strip()]


def product_name(text: str) -> str:
    """`みなと火災保険のご案内` → `みなと火災保険`."""
    name = bare(text)
    return bare(_ABOUT.sub("", name)) or name
