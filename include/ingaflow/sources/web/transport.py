"""One HTTP exchange with one checked address, bounded in time and size."""

import logging
import os
import re
import socket
import ssl
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection

from ingaflow.sources.web.failures import FetchError, TooLarge

SILENCE_SECONDS = 20.0
EXCHANGE_SECONDS = 180.0
KEPT_CONNECTIONS = 400

_current = threading.local()


@dataclass(frozen=True, repr=False)
class Request:
    """It has no repr, since `url` may hold a key."""

    url: str
    address: str | None  # None leaves the name to the proxy
    headers: Mapping[str, str]
    limit: int  # bytes, unpacked
    proxy: str | None = None


@dataclass(frozen=True, repr=False)
class Reply:
    status: int
    headers: Mapping[str, str]  # names in lower case
    body: bytes = b""


class Transport:
    """Sends requests from many threads. It follows no redirect, and reads neither .netrc nor cookies."""

    def __init__(self, seconds: float = EXCHANGE_SECONDS) -> None:
        self._seconds = seconds
        self._adapter = _Pinned(pool_connections=KEPT_CONNECTIONS, pool_maxsize=1)

    def __call__(self, request: Request) -> Reply:
        # A read timeout alone lets a server that drips bytes hold a thread for ever.
        watchdog = _current.watchdog = _Watchdog(self._seconds)
        watchdog.start()
        try:
            reply = self._exchange(request)
            if not watchdog.fired:
                return reply
        except (requests.RequestException, urllib3.exceptions.HTTPError, OSError, ValueError) as error:
            reason = _explain(error)
        finally:
            watchdog.cancel()
        # Raised out here so that the library's exception, which quotes the URL, is not even its context.
        raise FetchError("down", f"no whole answer in {self._seconds:g} s" if watchdog.fired else reason)

    def close(self) -> None:
        self._adapter.close()

    def _exchange(self, request: Request) -> Reply:
        parts = urlsplit(request.url)
        headers = {**request.headers, "Host": parts.netloc, "Accept-Encoding": "gzip, deflate"}
        if address := request.address:
            host = f"[{address}]" if ":" in address else address
            parts = parts._replace(netloc=f"{host}:{parts.port}" if parts.port else host)
        prepared = requests.PreparedRequest()
        prepared.method, prepared.url = "GET", parts.geturl()
        prepared.prepare_headers(headers)
        proxies = {parts.scheme: request.proxy} if request.proxy else {}
        with self._adapter.send(prepared, stream=True, timeout=SILENCE_SECONDS, proxies=proxies) as response:
            found = {name.lower(): value for name, value in response.headers.items()}
            if response.status_code != 200:
                return Reply(response.status_code, found)
            if (response.raw.length_remaining or 0) > request.limit:
                raise TooLarge(request.limit)
            body = bytearray()
            for chunk in response.iter_content(2**16):
                body += chunk
                if len(body) > request.limit:
                    raise TooLarge(request.limit)
            return Reply(200, found, bytes(body))


class _Watchdog(threading.Timer):
    def __init__(self, seconds: float) -> None:
        super().__init__(seconds, self._cut)
        self.daemon = True
        self.fired = False
        self.socket: socket.socket | None = None

    def _cut(self) -> None:
        self.fired = True
        if self.socket:
            with suppress(OSError):
                socket.socket.shutdown(self.socket, socket.SHUT_RDWR)


class _Watched(HTTPConnection):
    def getresponse(self) -> Any:
        _current.watchdog.socket = self.sock
        return super().getresponse()


class _WatchedTLS(_Watched, HTTPSConnection):
    pass


class _Pinned(HTTPAdapter):
    """Connects to the address in the URL, and checks the certificate against the name in the Host header."""

    @cached_property
    def _context(self) -> ssl.SSLContext:
        # Loaded once: reading the authorities for each connection would cost more than the request.
        bundle = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("SSL_CERT_FILE")
        return ssl.create_default_context(cafile=bundle or requests.utils.DEFAULT_CA_BUNDLE_PATH)

    def build_connection_pool_key_attributes(self, request: Any, verify: Any, cert: Any = None) -> Any:
        host, options = super().build_connection_pool_key_attributes(request, verify, cert)
        if host["scheme"] != "https":
            return host, options
        name = urlsplit(f"//{request.headers['Host']}").hostname
        return host, {**options, "server_hostname": name, "ssl_context": self._context}

    def get_connection_with_tls_context(self, *arguments: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*arguments, **options)
        pool.ConnectionCls = _WatchedTLS if pool.scheme == "https" else _Watched
        return pool

    def cert_verify(self, conn: Any, url: Any, verify: Any, cert: Any) -> None:
        """`_context` verifies."""


def _explain(error: Exception) -> str:
    text = str(error)
    if isinstance(error, requests.exceptions.ProxyError):
        return "the proxy did not connect"
    if isinstance(error, requests.exceptions.SSLError):
        return "its certificate is not valid" if "CERTIFICATE_VERIFY_FAILED" in text else "TLS failed"
    if isinstance(error, requests.Timeout) or "timed out" in text:
        return f"no answer in {SILENCE_SECONDS:g} s"
    return "connection refused" if "Connection refused" in text else "the connection broke"


def _hide_key(record: logging.LogRecord) -> bool:
    """urllib3 logs whole URLs, and EDINET takes its key in the query."""
    message = record.getMessage()
    if "Subscription-Key" in message:
        record.msg, record.args = re.sub(r"(Subscription-Key=)[^&\s\"']*", r"\1***", message), ()
    return True


for _name in ("urllib3.connection", "urllib3.connectionpool", "urllib3.response"):
    logging.getLogger(_name).addFilter(_hide_key)
