"""Addresses: one spelling for each, and which of them belong to one site."""

import re
from functools import lru_cache
from urllib.parse import urljoin, urlsplit, urlunsplit

from publicsuffixlist import PublicSuffixList
from requests.utils import requote_uri

MAX_LENGTH = 2000

_SUFFIXES = PublicSuffixList(accept_unknown=False, accept_encoded_idn=False)
_PLAIN_PATH = re.compile(r"(?:/[\w-][\w.-]{0,99}){1,12}/?", re.ASCII)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/]*|/\((?:[A-Z]\([0-9a-z]+\))+\)(?=/)", re.IGNORECASE)
_VOLATILE = re.compile(
    r"(?:utm_\w+|fbclid|gclid|_ga|_gl|n_cid|\w{0,8}sess(?:ion)?[_-]?id\w*|cfid|cftoken)=|(?:ss?id|session)=\w{16}",
    re.IGNORECASE,
)


def absolute(base: str, reference: str) -> str | None:
    """The http(s) address that a reference names, with no fragment, session id or tracking tag; else None.

    `base` is empty or, like the argument of the other functions here, an address that this one has spelled.
    """
    if base and _PLAIN_PATH.fullmatch(reference):  # most of a page's links
        return f"{base.partition(':')[0]}://{host_of(base)}{reference}"
    try:
        parts = urlsplit(urljoin(base, reference.strip().replace("\\", "/")))
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        query = "&".join(field for field in parts.query.split("&") if not _VOLATILE.match(field))
        target = requote_uri(urlunsplit(("", "", _SESSION_IN_PATH.sub("", parts.path) or "/", query, "")))
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not re.fullmatch(r"[\w.:-]+", host) or parts.username is not None:
        return None
    host = f"[{host}]" if ":" in host else host
    host += f":{port}" if port not in (None, {"http": 80, "https": 443}[parts.scheme]) else ""
    return f"{parts.scheme}://{host}{target}" if len(target) <= MAX_LENGTH else None


def typed(text: str) -> str | None:
    """The address that a user means by `text`, which may lack its scheme."""
    bare = re.match(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:/|$)", text)
    return absolute("", f"https://{text}" if bare else text)


def host_of(url: str) -> str:
    """The host, with its port where that is not the usual one."""
    return url.partition("://")[2].partition("/")[0]


def name_of(url: str) -> str:
    """The last part of the path."""
    return urlsplit(url).path.rstrip("/").rpartition("/")[2] or "index.html"


@lru_cache(maxsize=2**14)
def domain_of(name: str) -> str | None:
    """What its owner registered (ir.example.co.jp → example.co.jp); None for an IP address or an intranet name."""
    # The list has its international suffixes in Unicode, since loading both spellings takes five times as long.
    try:
        return _SUFFIXES.privatesuffix(name.encode().decode("idna"))
    except UnicodeError:
        return name


def site_of(url: str) -> str:
    host = host_of(url)
    return domain_of(host.partition(":")[0]) or host
