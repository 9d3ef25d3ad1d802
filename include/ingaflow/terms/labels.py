"""Headings and headers as they are printed in a row: without list marks, brackets and trailing words."""

import re

from ingaflow.japanese.normalize import fold, normalize

LONGEST_LABEL = 120

_MARK = re.compile(
    r"(?:[・●○◯〇◎■□◆◇▼▽▶▷►★☆✓✔☑・•‣→]|[-–](?= )|\((?:\d{1,2}|[a-zア-ン])\)|\d{1,2}(?:\.(?!\d)|\))|[QA]\d{0,2}[.:])\s*"
)
_BRACKETED = re.compile(r"【([^】]+)】|<([^>]+)>|〈([^〉]+)〉|《([^》]+)》|\[([^]]+)\]|「([^」]+)」")
_NOTE = re.compile(r"\(?(?:※|\*|注)\d{0,2}\)?$|:$")
_TITLE_PARTS = re.compile(r"[|│:]| [-–—] ")
_ABOUT = re.compile(
    r"(?:とは\??|について|の?(?:重要事項(?:等?説明書?|のご説明)|ご案内|ご紹介|商品(?:概要|案内|詳細|内容)|[補保][償障]内容)"
    r"|の(?:概要|特[長徴]|詳細|お知らせ|ポイント|しくみ|仕組み))$"
)
_QUOTED = re.compile(r"[「『]([^」』]{2,30})[」』]")
_ASIDE = re.compile(r"(?<=...)\([^()]*\)$|^【[^】]*】(?=...)|^(?:\d{4}|令和\d+|平成\d+)年度版?|^(?:正式名称|商品名):")
_PITCH = re.compile(r"^.*(?:方の|ための|おすすめの|向けの|なら|やすい|[守えきべれ]る|[、!。])(?=.{4})")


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
    """`毎日を守るみなと火災保険(住宅用)のご案内` → `みなと火災保険`. A name in quotes is the name."""
    name = bare(text)
    if quoted := _QUOTED.search(name):
        return quoted[1]
    return bare(_PITCH.sub("", _ASIDE.sub("", _ABOUT.sub("", name)))) or name


def title_names(title: str) -> set[str]:
    """What a page's title may call its product, folded. The last of several parts is the site."""
    parts = title_parts(title)
    pieces = [piece for part in parts[:-1] or parts for piece in (part, *re.split("[ 【】]", part))]
    return {fold(product_name(piece)) for piece in pieces if len(piece) > 2}


def titled_name(text: str, titled: set[str]) -> str | None:
    """The name in a block, or in one of its lines, that is among the title's."""
    if len(text) > LONGEST_LABEL:
        return None
    names = map(product_name, dict.fromkeys([text, *text.split("\n")]))
    return next((name for name in names if fold(name) in titled), None)
