"""The Celery stack on loopback, without containers: PostgreSQL, Redis, an S3 store, Airflow and two workers."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import local_airflow

WORKERS = ("worker-1", "worker-2")


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def wait_for(port: int, seconds: float = 180) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
            return
        time.sleep(0.2)
    raise TimeoutError(f"nothing listens on port {port}")


def _program(name: str) -> str:
    path = f"{local_airflow.ROOT / '.cluster/servers/bin'}{os.pathsep}{os.environ['PATH']}"
    if not (found := shutil.which(name, path=path)):
        raise FileNotFoundError(f"{name} is not installed: run scripts/install_servers.sh")
    return found


@contextmanager
def postgres(logs: Path) -> Iterator[dict[str, str]]:
    """A new PostgreSQL server, and the environment that makes it Airflow's database."""
    (port,), password = free_ports(1), secrets.token_hex(16)
    unprivileged = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(password)
        if unprivileged:  # it refuses to run as root
            shutil.chown(folder, "nobody")
        options = ["-D", f"{folder}/db", "-U", "airflow", "-E", "UTF8", "-A", "scram-sha-256"]
        subprocess.run(
            [*unprivileged, _program("initdb"), *options, f"--pwfile={folder}/password"],
            check=True,
            capture_output=True,
        )
        server = [
            *unprivileged,
            _program("postgres"),
            "-D",
            f"{folder}/db",
            "-h",
            "127.0.0.1",
            "-p",
            str(port),
            "-k",
            folder,
        ]
        with local_airflow.running({"postgres": server}, logs):
            wait_for(port)
            yield {
                "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"postgresql+psycopg://airflow:{password}@127.0.0.1:{port}/postgres"
            }


@contextmanager
def object_store(folder: Path) -> Iterator[dict[str, str]]:
    """SeaweedFS with a bucket `lake`, and the environment that reaches it."""
    import s3fs

    key, secret = secrets.token_hex(8), secrets.token_hex(16)
    (folder / "s3").mkdir(parents=True)
    identity = {"name": "ingaflow", "credentials": [{"accessKey": key, "secretKey": secret}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    names = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    server = [_program("weed"), "server", f"-dir={folder}/s3", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3"]
    server += [f"-s3.config={folder}/s3.json", "-s3.port.iceberg=0", "-master.telemetry=false"]
    server += ["-master.volumeSizeLimitMB=256", "-volume.max=32", *(f"-{name}={port}" for name, port in ports.items())]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    with local_airflow.running({"seaweedfs": server}, folder / "logs"):
        wait_for(ports["s3.port"])
        s3fs.S3FileSystem(
            key=key, secret=secret, endpoint_url=endpoint, client_kwargs={"region_name": "us-east-1"}
        ).mkdir("lake")
        s3fs.S3FileSystem.clear_instance_cache()  # a kept client would go on calling an earlier store
        yield {
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }


@contextmanager
def cluster(folder: Path) -> Iterator[dict[str, subprocess.Popen[bytes]]]:
    """The whole stack, with this process's environment set to use it. The lake is `s3://lake/data` unless set."""
    logs, (api, redis), password = folder / "logs", free_ports(2), secrets.token_hex(16)
    with postgres(logs) as database, object_store(folder) as store:
        os.environ.update(database | store)
        os.environ.setdefault("INGAFLOW_DATA", "s3://lake/data")
        os.environ.update(
            AIRFLOW_HOME=str(folder / "airflow"),
            AIRFLOW__API__PORT=str(api),
            AIRFLOW__CORE__EXECUTOR="CeleryExecutor",
            AIRFLOW__CELERY__BROKER_URL=f"redis://:{password}@127.0.0.1:{redis}/0",
            INGAFLOW_JOBS="1",
        )
        local_airflow.prepare(local_airflow.configure())
        local_airflow.airflow("dags", "reserialize")
        broker = [_program("redis-server"), "--bind", "127.0.0.1", "--port", str(redis), "--save", ""]
        commands = {"redis": [*broker, "--requirepass", password], **local_airflow.services()}
        for name in WORKERS:
            own = ["--celery-hostname", name, "--pid", str(folder / f"{name}.pid")]
            commands[name] = ["airflow", "celery", "worker", "--skip-serve-logs", "--concurrency", "1", *own]
        with local_airflow.running(commands, logs) as servers:
            wait_for(api)
            yield servers


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, cluster(Path(scratch)), suppress(KeyboardInterrupt):
        print(f"A throw-away cluster is at {os.environ['AIRFLOW__API__BASE_URL']}, with its files in {scratch}.")
        os.wait()
