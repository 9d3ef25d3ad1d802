import hashlib

import pytest

from ingaflow.web.pages.extract import MOST_BYTES, MOST_CHARACTERS
from tests.query.lakes import DOCUMENTS, HOSTILE

PDF, HTML = (hashlib.sha256(each["original"]).hexdigest() for each in DOCUMENTS if "original" in each)


@pytest.mark.parametrize(("host", "status"), [("127.0.0.1:8000", 200), ("[::1]:8000", 200), ("rebound.example", 400)])
def test_answers_only_to_loopback_names(client, host, status):
    assert client.get("/extract", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("address", ["/", "/nothing", "/static/base.css", "/?format=csv"])
def test_every_answer_forbids_inline_and_foreign_content(client, address):
    headers = client.get(address).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_a_pdf_opens_in_the_browser(client):
    response = client.get(f"/original/{PDF}")
    assert response.headers["Content-Type"] == "application/pdf"
    assert response.headers["Content-Disposition"].startswith("inline")
    assert hashlib.sha256(response.content).hexdigest() == PDF


def test_any_other_original_is_an_inert_download(client):
    response = client.get(f"/original/{HTML}")
    assert HOSTILE in response.text
    assert response.headers["Content-Type"] == "application/octet-stream"
    assert response.headers["Content-Disposition"] == "attachment; filename*=UTF-8''%E7%BD%A0%0D%0A.html"
    assert "sandbox" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "address",
    ["/original/..%2Fformat.json", f"/original/{'0' * 64}", f"/original/{PDF}%0A", "/static/..%2Fapp.py", "/docs"],
)
def test_nothing_else_is_served(client, address):
    assert client.get(address).status_code == 404


def test_a_csv_download_holds_no_formula(client):
    assert "\"'=<img" in client.get("/?cause=罠&format=csv").text


def test_uploads_are_limited(client):
    assert client.post("/extract", files={"file": ("a.pdf", bytes(MOST_BYTES + 1))}).status_code == 413
    response = client.post("/extract", data={"text": "あ" * (MOST_CHARACTERS + 1)})
    assert response.status_code == 413
    assert "ingaflow extract" in response.text


def test_another_site_cannot_post(client):
    assert client.post("/extract", data={"text": "猛暑"}, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
