import gzip
import shutil
import socket
import ssl
import subprocess
import threading
import time
from contextlib import suppress

import pytest

from ingaflow.sources.web.failures import FetchError, TooLarge
from ingaflow.sources.web.transport import Request, Transport


def send(url, limit=2**20, proxy=None, seconds=30):
    return Transport(seconds)(Request(url, "127.0.0.1", {}, limit, proxy))


def test_the_request_goes_to_the_given_address_under_its_own_name(serve):
    server = serve({"/": "x"})
    assert send(f"http://ir.invalid:{server.server_port}/").body == b"x"
    assert server.pages.hits[0].headers["Host"] == f"ir.invalid:{server.server_port}"


def test_a_proxy_is_asked_for_the_address_and_not_the_name(serve):
    proxy = serve({"*": "x"})
    send("http://ir.invalid/a", proxy=proxy.url)
    assert proxy.pages.paths == ["http://127.0.0.1/a"]


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_the_certificate_is_checked_against_the_name(serve, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=ir.invalid"
    outputs = ["-addext", "subjectAltName=DNS:ir.invalid", "-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *outputs], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    port = serve({"/": "x"}, tls).server_port
    with pytest.raises(FetchError, match="certificate"):
        send(f"https://ir.invalid:{port}/")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    assert send(f"https://ir.invalid:{port}/").body == b"x"
    with pytest.raises(FetchError, match="certificate"):
        send(f"https://other.invalid:{port}/")


def test_the_limit_on_size_holds_after_unpacking(serve):
    server = serve(
        {"/plain": b"0" * 2**21, "/packed": (200, {"Content-Encoding": "gzip"}, gzip.compress(b"0" * 2**23))}
    )
    for path in server.pages:
        with pytest.raises(TooLarge):
            send(server.url + path)


def test_a_body_that_is_cut_short_is_a_failure(serve):
    server = serve({"/": (200, {"Content-Length": 999}, "%PDF-")})
    with pytest.raises(FetchError, match="broke"):
        send(server.url)


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"], ids=["headers", "body"])
def test_a_server_that_drips_is_cut_off(start):
    def drip():
        with suppress(OSError), listener.accept()[0] as client:
            client.sendall(start)
            while client.send(b"x"):
                time.sleep(0.02)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, daemon=True).start()
        with pytest.raises(FetchError, match="no whole answer"):
            send(f"http://127.0.0.1:{listener.getsockname()[1]}/", seconds=0.2)


def test_a_failure_carries_no_trace_of_the_query():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(FetchError, match="refused") as caught:
            send(f"http://127.0.0.1:{closed.getsockname()[1]}/?Subscription-Key=hush")
    assert "hush" not in str(caught.value)
    assert caught.value.__context__ is None
