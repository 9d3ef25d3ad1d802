"""Lists that IR vendors' scripts load into a page, found and read without running any script.

Vendors are known by their paths and not their hosts, since companies also serve these scripts from their own.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit

from ingaflow.japanese.normalize import mend
from ingaflow.sources.site.page import Link
from ingaflow.sources.web.urls import absolute, site_of

EIR = "https://ssl4.eir-parts.net"
XJ_STORAGE = "https://www.xj-storage.jp"
IR_POCKET = "https://xml.irpocket.com"
EIR_GUESSES = 16  # a company's list numbers are often only in scripts that compute them

_LIST = re.compile(
    r"/V4Public/eir/\w+/ja/\w+/\w+_\d+\.js|/public-list/GetList2?\.aspx\?.*company=\w|/JS/(?:ir|release)-[\w-]+\.js",
    re.IGNORECASE,
)
_LOADER = re.compile(
    r"(?<![a-z])eir|xj[-_]?storage|/xj[/_]|irpocket|pronexus|/resources/AS\d{5}|/Custom/public/", re.IGNORECASE
)
_QUOTED = re.compile(r"""(?<=["'])[^"'\s<>\\]{4,400}(?=\\?["'])""")
_EIR_CODE = re.compile(r"""eirCode['"]?\s*[=:]\s*['"]?([A-Z]{0,2}\d[\dA-Z]{3})|/Custom/public/parts/(\w{4,6})/""")
_EIR_NUMBER = re.compile(r"(?:area|file)_(?:tanshin|press|news|ir)[a-z]*_(\d{1,3})\b|announcement_(\d{1,3})\b")
_XJ_COMPANY = re.compile(r"\b(AS\d{5}[a-zA-Z]?)\b")
_POCKET_CODE = re.compile(r"(\d[\dA-Z]{3})/irpocket/|irpocket\.com/(\d[\dA-Z]{3})/")


def is_list(url: str) -> bool:
    return _LIST.search(url) is not None


def is_loader(url: str) -> bool:
    """Whether a script's address suggests that it names a vendor's list."""
    return _LOADER.search(url) is not None and "jquery" not in url.lower()


def eir_numbers(html: str) -> list[int]:
    """The E-IR list numbers that a page names, in ids such as area_tanshin_2."""
    return list(dict.fromkeys(int(first or second) for first, second in _EIR_NUMBER.findall(html)))


def named(text: str, url: str, numbers: Sequence[int]) -> Iterator[tuple[str, bool]]:
    """The lists that the page or script at `url` names or implies, each with whether it is only a guess."""
    spelled = [address for quoted in _QUOTED.findall(text) if is_list(quoted) and (address := absolute(url, quoted))]
    yield from ((address, False) for address in spelled)
    text = f"{url}\n{text}"
    if code := _EIR_CODE.search(text):
        numbers = [*numbers, *eir_numbers(text)]
        folder = f"{_origin(text, '/V4Public', EIR)}/V4Public/EIR/{code[1] or code[2]}/ja/announcement"
        for number in dict.fromkeys([*numbers, *range(EIR_GUESSES)]):
            yield f"{folder}/announcement_{number}.js", number not in numbers
    if spelled:
        return
    if (company := _XJ_COMPANY.search(text)) and re.search(r"xj[-_]?storage|/resources/AS", text, re.IGNORECASE):
        origin = _origin(text, "/public-list|/resources/AS", XJ_STORAGE)
        yield f"{origin}/public-list/GetList2.aspx?company={company[1]}", False
    if code := _POCKET_CODE.search(text):
        origin = _origin(text, r"/\w{4}/(?:JS|irpocket)/", IR_POCKET)
        yield f"{origin}/{code[1] or code[2]}/JS/ir-all-all.js", False
        yield f"{origin}/{code[1] or code[2]}/JS/release-all-all.js", True


def as_json(url: str) -> str:
    """XJ-Storage's list with every item and in JSON, whatever a page asks it for. Other addresses stay as they are."""
    asked = re.match(r"(.*/public-list/GetList2?\.aspx)\?.*?\bcompany=(\w+)", url, re.IGNORECASE)
    return f"{asked[1]}?company={asked[2]}&output=json&len=10000" if asked else url


def all_years(url: str) -> str:
    """IR Pocket's whole list, for one of its lists of the latest months."""
    return re.sub(r"(/JS/\w+)-\w+-latest-\w+\.js", r"\1-all-all.js", url)


def entries(text: str, url: str) -> list[Link] | None:
    """The items of a list in JSON or JSONP; None when the text is no such list."""
    for opening in list(re.finditer(r'\{\s*"', text[:2000]))[:3]:
        try:
            tree, _ = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
            if any(key in tree for key in ("item", "items", "group")):
                return list(_items(tree, url))
        except (ValueError, RecursionError):
            continue
    return None


def _items(node: Any, url: str) -> Iterator[Link]:
    if isinstance(node, list):
        for child in node:
            yield from _items(child, url)
    elif isinstance(node, dict) and "title" in node and ("link" in node or "files" in node):
        files = [file for file in _listed(node.get("files")) if isinstance(file, dict)]
        main = min(files, key=lambda file: (file.get("type") != "PDF-GENERAL", "PDF" not in str(file)), default={})
        target = node.get("link") or main.get("url")
        if isinstance(target, str) and (address := absolute(url, target)):
            day = str(node.get("date") or node.get("publishDate") or node.get("published") or "")[:10]
            category = node.get("category_name") or node.get("categoryName") or node.get("news_type") or ""
            title = " ".join(mend(re.sub(r"<[^<>]*>", "", str(node["title"])[:300])).split())
            yield Link(address, title, row=f"{day} {title}", column=mend(str(category)))
    elif isinstance(node, dict):
        yield from _items(list(node.values()), url)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _origin(text: str, path: str, usual: str) -> str:
    """The vendor's own host, unless the text puts the vendor's paths on a server that is not the vendor's."""
    found = re.search(rf"(https?://[\w.:-]+)(?:{path})", text)
    address = found and absolute("", found[1])
    if address and site_of(address) != site_of(usual):
        return f"{urlsplit(address).scheme}://{urlsplit(address).netloc}"
    return usual
