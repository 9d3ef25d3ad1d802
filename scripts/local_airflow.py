"""An Airflow of this checkout's own: its home, its settings, and its services on loopback."""

import os
import secrets
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SCHEDULING = ("api-server", "scheduler", "dag-processor")


def configure() -> Path:
    """Fill in the environment, before Airflow is imported, and return its home. Variables that are set stay."""
    home = Path(os.environ.get("AIRFLOW_HOME") or ROOT / ".airflow").resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (secret := home / "secret").exists():
        secret.touch(0o600)
        secret.write_text(secrets.token_hex(32))
    port = os.environ.get("AIRFLOW__API__PORT", "8080")
    settings = {
        "CORE__DAGS_FOLDER": ROOT / "dags",
        "CORE__PLUGINS_FOLDER": ROOT / "plugins",
        "CORE__LOAD_EXAMPLES": False,
        "CORE__PARALLELISM": 4,
        "CORE__EXECUTION_API_SERVER_URL": f"http://127.0.0.1:{port}/execution/",
        "API__HOST": "127.0.0.1",
        "API__BASE_URL": f"http://127.0.0.1:{port}",
        "API__SECRET_KEY": secret.read_text(),
        "API_AUTH__JWT_SECRET": secret.read_text(),
        "DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": 300,
    }
    for name, value in settings.items():
        os.environ.setdefault(f"AIRFLOW__{name}", str(value))
    os.environ["AIRFLOW_HOME"] = str(home)
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}"
    return home


def airflow(*arguments: str) -> str:
    """The output of one Airflow command."""
    done = subprocess.run(["airflow", *arguments], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"airflow {' '.join(arguments)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def prepare(home: Path) -> None:
    """Create or upgrade Airflow's database, and its pools."""
    from importlib.metadata import version
    from zlib import crc32

    database = crc32(os.environ.get("AIRFLOW__DATABASE__SQL_ALCHEMY_CONN", "").encode())
    if not (mark := home / f"prepared-{version('apache-airflow')}-{database}").exists():
        print("Setting up Airflow's database…", file=sys.stderr)
        airflow("db", "migrate")
        airflow("pools", "import", str(ROOT / "include" / "pools.json"))
        mark.touch()


@contextmanager
def running(commands: dict[str, Sequence[str]], logs: Path) -> Iterator[dict[str, subprocess.Popen[bytes]]]:
    """Servers that live for a block, each with a log of its name. They stop in reverse order."""
    logs.mkdir(parents=True, exist_ok=True)
    servers = {}
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        for name, command in commands.items():
            with (logs / f"{name}.log").open("ab") as log:
                servers[name] = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)
        yield servers
    finally:
        for server in reversed(servers.values()):
            server.terminate()
            with suppress(subprocess.TimeoutExpired):
                server.wait(15)
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)
            server.wait()


def services(names: Sequence[str] = SCHEDULING) -> dict[str, Sequence[str]]:
    """Airflow's components. Their log servers would listen on every interface, so they are left off."""
    return {name: ["airflow", name, *(["--skip-serve-logs"] if name == "scheduler" else [])] for name in names}


def main() -> None:
    home = configure()
    prepare(home)
    with running(services(), home / "logs") as servers, suppress(KeyboardInterrupt):
        print(f"Airflow is starting at {os.environ['AIRFLOW__API__BASE_URL']}; Ctrl-C stops it.")
        print(f"The password of `admin` is in {home / 'simple_auth_manager_passwords.json.generated'}.")
        print("Switch on the DAGs there: collect, ingest and link.")
        pid, _ = os.wait()
        name = next(name for name, server in servers.items() if server.pid == pid)
        sys.exit(f"{name} stopped: see {home / 'logs' / name}.log")


if __name__ == "__main__":
    main()
