import socket

import httpx

from ingaflow.cli.main import main
from ingaflow.lake.store import Lake
from tests.web.browser import serving


def test_serves_behind_a_proxy_under_its_name_and_prefix(tmp_path):
    Lake(tmp_path).create()
    options = ("--prefix", "inga/", "--allow-host", "desk.example")
    with serving(tmp_path, *options) as address, httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
        assert 'href="/inga/coverage"' in client.get("/extract", headers={"Host": "desk.example"}).text
        assert client.get("/extract", headers={"Host": "other.example"}).status_code == 400


def test_a_port_in_use_is_explained(tmp_path, capsys):
    Lake(tmp_path).create()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--data", str(tmp_path), "--port", str(taken.getsockname()[1])]) == 1
    assert "give another --port" in capsys.readouterr().err
