"""The plugin in a real Airflow API server, on loopback."""

import hashlib
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from ingaflow.web.app import create_app
from tests.query.lakes import DOCUMENTS, publish_story
from tests.web.browser import chromium

pytestmark = pytest.mark.skipif(not Path(sys.executable).with_name("airflow").exists(), reason="needs Airflow")
LOGIN = {"username": "analyst", "password": "only-for-this-test"}
BLANKS = {
    "code": "9901",
    "document_id": "tea1",
    "name": "base.css",
    "sha256": hashlib.sha256(DOCUMENTS[0]["original"]).hexdigest(),
}


@pytest.fixture(scope="module")
def airflow(tmp_path_factory):
    home = tmp_path_factory.mktemp("airflow")
    (home / "passwords.json").write_text(json.dumps({LOGIN["username"]: LOGIN["password"]}))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("AIRFLOW")} | {
        "AIRFLOW_HOME": str(home),
        "AIRFLOW__CORE__PLUGINS_FOLDER": str(Path(__file__).parents[2] / "plugins"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": "analyst:viewer",
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": str(home / "passwords.json"),
        "AIRFLOW_API_APPS": "core",
        "INGAFLOW_DATA": str(publish_story(home / "lake")),
    }
    subprocess.run([sys.executable, "-m", "airflow", "db", "migrate"], env=environment, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as listener:  # requests wait in its queue until Airflow is up
        command = [sys.executable, "-m", "uvicorn", "airflow.api_fastapi.main:app", "--fd", str(listener.fileno())]
        server = subprocess.Popen(command, env=environment, pass_fds=[listener.fileno()])
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    with server:
        try:
            httpx.get(f"{address}/api/v2/version", timeout=300, trust_env=False).raise_for_status()
            yield address
        finally:
            server.terminate()


def routes():
    """Every route that the explorer has, so that a new one cannot be forgotten."""
    paths = create_app().openapi()["paths"]
    found = [(method.upper(), path) for path, methods in paths.items() for method in methods if path != "/{path}"]
    assert {("GET", "/static/{name}"), ("GET", "/original/{sha256}"), ("POST", "/extract")} < set(found)
    return [(method, f"/ingaflow{path.format(**BLANKS)}") for method, path in found]


@pytest.mark.parametrize("cookies", [{}, {"_token": "forged"}])
def test_every_route_refuses_a_visitor_who_has_not_logged_in(airflow, cookies):
    with httpx.Client(base_url=airflow, cookies=cookies, timeout=120, trust_env=False) as client:
        for method, path in [*routes(), ("GET", "/ingaflow/nothing"), ("GET", "/ingaflow/?format=csv")]:
            response = client.request(method, path)
            assert response.status_code in (401, 403), path
            assert response.text == "Airflow にログインしてから、再読み込みしてください。"


def test_every_route_answers_a_user_who_has(airflow):
    with httpx.Client(base_url=airflow, timeout=120, trust_env=False) as client:
        client.cookies["_token"] = client.post("/auth/token", json=LOGIN).json()["access_token"]
        for method, path in routes():
            form = {"text": "猛暑により増収となりました。"} if method == "POST" else None
            assert client.request(method, path, params={"node": "news1-0-0"}, data=form).status_code == 200, path


def test_the_menu_opens_the_explorer_inside_airflow(airflow):
    with chromium() as browser:
        page = browser.new_page(locale="en-GB")
        page.set_default_timeout(120_000)
        page.goto(airflow)
        for name, value in LOGIN.items():
            page.locator(f"[name={name}]").fill(value)
        page.keyboard.press("Enter")
        page.locator("a[href$='/plugin/explorer']").click()
        explorer = page.frame_locator("iframe")
        explorer.locator("[name=cause]").fill("円安")
        explorer.locator("[name=company]").fill("青葉")
        explorer.get_by_role("button", name="Search").click()
        explorer.get_by_text("Pairs: 1 newest").wait_for()
        with page.expect_download() as download:
            explorer.get_by_text("PDF p.2").click()
        assert download.value.path().read_bytes() == DOCUMENTS[0]["original"]
