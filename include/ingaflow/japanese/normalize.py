"""The stored form of text, and the form in which it is compared."""

import re
import unicodedata
from functools import partial
from itertools import pairwise

# PDF fonts map some kanji to radicals. NFKC leaves the CJK Radicals Supplement alone, so these pairs follow Unicode's
# Equivalent_Unified_Ideograph; and it gives four Kangxi radicals their Chinese forms, which would hide 黒字 and 神戸.
_PAIRS = (
    "⺁厂 ⺂乛 ⺃乚 ⺄乙 ⺅亻 ⺆冂 ⺇𠘨 ⺈刀 ⺉刂 ⺊卜 ⺋㔾 ⺌小 ⺍小 ⺎兀 ⺏尣 ⺐尢 ⺑𡯂 ⺒巳 ⺓幺 ⺔彑 "
    "⺕彐 ⺖忄 ⺗心 ⺘扌 ⺙攵 ⺛旡 ⺜日 ⺝月 ⺞歺 ⺟母 ⺠民 ⺡氵 ⺢氺 ⺣灬 ⺤爫 ⺥爫 ⺦丬 ⺧牛 ⺨犭 ⺩王 "
    "⺪𤴔 ⺫目 ⺬示 ⺭礻 ⺮𥫗 ⺯糹 ⺰纟 ⺱罓 ⺲罒 ⺳㓁 ⺴冗 ⺵𦉫 ⺶羊 ⺷𦍌 ⺸𦍋 ⺹耂 ⺺肀 ⺻聿 ⺼肉 ⺽𦥑 "
    "⺾艹 ⺿艹 ⻀艹 ⻁虎 ⻂衤 ⻃覀 ⻄西 ⻅见 ⻆角 ⻇𧢲 ⻈讠 ⻉贝 ⻊𧾷 ⻋车 ⻌辶 ⻍辶 ⻎辶 ⻏邑 ⻐钅 ⻑長 "
    "⻒镸 ⻓长 ⻔门 ⻕𨸏 ⻖阝 ⻗雨 ⻘青 ⻙韦 ⻚页 ⻛风 ⻜飞 ⻝食 ⻞食 ⻟飠 ⻠饣 ⻡𩠐 ⻢马 ⻣骨 ⻤鬼 ⻥鱼 "
    "⻦鸟 ⻧卤 ⻨麦 ⻩黄 ⻪黾 ⻫斉 ⻬齐 ⻭歯 ⻮齿 ⻯竜 ⻰龙 ⻱龜 ⻲亀 ⻳龟 ⼾戸 ⾭青 ⿈黄 ⿊黒 "
)
_RADICALS = {pair[0]: pair[1] for pair in _PAIRS.split()}
# Radicals, and characters that print as nothing: controls, soft hyphens, zero-width marks, lone surrogates.
_ODD = re.compile("[\u2e80-\u2ef3⼾⾭⿈⿊\x00-\x08\x0e-\x1b\x7f\xad\u200b-\u200f\u2060\ufeff\ud800-\udfff]")
_WIDE = re.compile("([！-～\u3000①-⑳…]+)")
_nfkc = partial(unicodedata.normalize, "NFKC")
_LATIN_GAP = re.compile(r"[A-Za-zÀ-ÖØ-öø-ž0-9&.,][A-Za-zÀ-ÖØ-öø-ž&]|[A-Za-z][0-9]")
_COMMA = re.compile(r"(?<![ -~]),|,(?![ -~])|(?<=[)%]),")


def mend(text: str) -> str:
    """NFKC with radical look-alikes mended (⻑期 → 長期); white space is left as it is."""
    # One wide letter sends the whole text down NFKC's slow path, so those are narrowed by themselves first.
    parts = _WIDE.split(_ODD.sub(lambda odd: _RADICALS.get(odd[0], ""), text))
    parts[1::2] = map(_nfkc, parts[1::2])
    return _nfkc("".join(parts))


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
