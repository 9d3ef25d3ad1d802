import pytest
from fastapi.testclient import TestClient

from ingaflow.web.app import create_app
from tests.query.lakes import publish_story


@pytest.fixture(scope="session")
def story_lake(tmp_path_factory):
    return publish_story(tmp_path_factory.mktemp("story"))


@pytest.fixture
def client(story_lake):
    return TestClient(create_app(story_lake), "http://localhost", headers={"Accept-Language": "en-GB"})
