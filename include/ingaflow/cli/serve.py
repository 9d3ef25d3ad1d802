"""`ingaflow serve`"""

import ipaddress
import logging
import socket
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress

from ingaflow.cli.options import add_data
from ingaflow.errors import IngaflowError

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine alone)")
    parser.add_argument("--port", type=int, default=8000, help="0 takes any free one (default: 8000)")
    parser.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="a name by which users reach it; repeatable"
    )
    parser.add_argument("--prefix", default="", metavar="PATH", help="the path that a proxy in front strips off")
    add_data(parser)


def run(arguments: Namespace) -> None:
    import uvicorn

    from ingaflow.lake.store import Lake
    from ingaflow.web.app import LOOPBACK, create_app

    lake = Lake(arguments.data).require()
    family = socket.AF_INET6 if ":" in arguments.host else socket.AF_INET
    try:
        listener = socket.create_server((arguments.host, arguments.port), family=family)
    except (OSError, OverflowError) as error:
        raise IngaflowError(f"cannot listen there: {error}; give another --port or --host") from error
    address, port = listener.getsockname()[:2]
    name = f"[{address}]" if family == socket.AF_INET6 else address
    hosts = [*LOOPBACK, name, *arguments.allow_host]
    if not ipaddress.ip_address(address).is_loopback:
        log.warning("the explorer has no login: anyone who can reach this address can read the lake")
        hosts = hosts if arguments.allow_host else ["*"]
    log.info("the explorer of %s is at http://%s:%d/ (Ctrl+C stops it)", lake.address, name, port)
    logging.getLogger("ingaflow.query").setLevel(logging.ERROR)  # its hints are for the command line
    prefix = f"/{arguments.prefix.strip('/')}".rstrip("/")
    server = uvicorn.Server(
        uvicorn.Config(create_app(lake.address, hosts=hosts), log_level="warning", root_path=prefix)
    )
    with listener, suppress(KeyboardInterrupt):
        server.run([listener])
