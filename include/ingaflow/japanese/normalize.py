"""The stored form of text, and the form in which it is compared."""

import re
import unicodedata
from itertools import pairwise

# PDF fonts map some kanji to CJK Radicals Supplement (U+2E80-2EF3), which NFKC leaves alone.
_RADICALS = dict(
    zip(
        "⺁⺃⺅⺉⺊⺋⺌⺍⺎⺏⺐⺒⺓⺔⺖⺘⺙⺛⺞⺠⺡⺣⺤⺦⺨⺫⺭⺯⺰⺱⺲⺹⺽⺾⺿⻀⻁⻂⻃⻄⻅⻆⻉⻋⻌⻍⻎⻏⻑⻒⻓⻔⻖⻗⻘⻙⻚⻛⻜⻝⻞⻟⻠⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲",
        "厂乚亻刂卜㔾小小兀尣尢巳幺彑忄扌攵旡歹民氵灬爫丬犭罒礻糹纟罓罒耂臼艹艹艹虎衤覀西见角贝车辶辶辶阝長镸长门阝雨青韦页风飞食食飠饣马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀",
        strict=True,
    )
)
# Radicals, and characters that print as nothing: controls, soft hyphens, zero-width marks, lone surrogates.
_ODD = re.compile("[\u2e80-\u2ef3\x00-\x08\x0e-\x1b\x7f\xad\u200b-\u200f\u2060\ufeff\ud800-\udfff]")
_LATIN_GAP = re.compile(r"[A-Za-z0-9&.,][A-Za-z&]|[A-Za-z][0-9]")
_COMMA = re.compile(r"(?<![ -~]),|,(?![ -~])|(?<=[)%]),")


def mend(text: str) -> str:
    """NFKC with radical look-alikes mended (⻑期 → 長期); white space is left as it is."""
    return unicodedata.normalize("NFKC", _ODD.sub(lambda odd: _RADICALS.get(odd[0], ""), text))


def squeeze(text: str) -> str:
    """The text with no white space but single spaces between Latin words."""
    words = text.split()
    if len(words) < 2:
        return "".join(words)
    return words[0] + "".join(" " + b if _LATIN_GAP.match(a[-1] + b[0]) else b for a, b in pairwise(words))


def normalize(text: str) -> str:
    """The stored form: mended and squeezed."""
    return squeeze(mend(text))


def tight(text: str) -> str:
    """Mended, with no white space at all: コ ー ド is コード."""
    return "".join(mend(text).split())


def with_japanese_stops(sentence: str) -> str:
    """A stored sentence that was written with ，． as if written with 、。. Offsets are unchanged; 1,200 stays."""
    if "," in sentence:
        sentence = _COMMA.sub("、", sentence)
    return sentence[:-1] + "。" if sentence.endswith(".") else sentence


def fold(text: str) -> str:
    """The form of search keys and queries: width, letter case and white space do not matter."""
    return "".join(mend(text).casefold().split())
