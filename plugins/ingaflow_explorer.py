"""The explorer inside Airflow's UI, behind Airflow's login. It shows the lake at INGAFLOW_DATA."""

from functools import cache
from typing import TYPE_CHECKING

from airflow.plugins_manager import AirflowPlugin

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Receive, Scope, Send

PREFIX = "ingaflow"


@cache
def _app() -> "ASGIApp":
    from airflow.api_fastapi.core_api.security import requires_authenticated
    from fastapi import Depends

    from ingaflow.web.app import create_app

    # Airflow mounts a plugin's app with no login of its own. With one, the Host header needs no check.
    return create_app(hosts=["*"], dependencies=[Depends(requires_authenticated())])


async def explorer(scope: "Scope", receive: "Receive", send: "Send") -> None:
    """Every task loads the plugins, so the app is built only when the API server is first asked for it."""
    await _app()(scope, receive, send)


class ExplorerPlugin(AirflowPlugin):
    name = "ingaflow_explorer"
    fastapi_apps = [{"app": explorer, "url_prefix": f"/{PREFIX}", "name": "ingaflow"}]  # noqa: RUF012
    # The address is relative, so that it follows Airflow's own base URL.
    external_views = [{"name": "ingaflow", "href": f"{PREFIX}/", "destination": "nav", "url_route": "explorer"}]  # noqa: RUF012
