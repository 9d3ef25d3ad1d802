"""Airflow reads its settings when it is imported, so the tests run it in processes of its own."""

import os
import subprocess
import sys

from cluster import free_ports
from local_airflow import ROOT


def script(name, home, *arguments, **environment):
    """Run one of the checkout's scripts, with an Airflow home and a port of the test's own."""
    settings = {"AIRFLOW_HOME": home, "AIRFLOW__API__PORT": free_ports(1)[0], **environment}
    command = [sys.executable, ROOT / "scripts" / name, *map(str, arguments)]
    env = {**os.environ, **{name: str(value) for name, value in settings.items()}}
    return subprocess.run(command, env=env, capture_output=True, text=True, cwd=home)
