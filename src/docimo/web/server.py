"""`docimo serve`."""

import os
import secrets
import socket
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from docimo.domain.errors import InputError
from docimo.web import installation
from docimo.web.campus.config import read_campus
from docimo.web.config import MAIL_FOLDER, is_loopback, read_config
from docimo.web.database import use_pool
from docimo.web.demo.guard import check_database, check_folder

_WAITING_THREADS = 512
"""In each worker. They only wait, for one of its `lanes` or for a child process."""
_CHORE_CONNECTIONS = 4


def serve(data: Path, host: str, port: int, workers: int | None, demo: bool) -> None:
    host = "127.0.0.1" if host == "localhost" else host
    _settle_environment(host, port, demo)
    read_campus()
    _check_port(host, port)
    if demo:
        check_folder(data)
    installation.open_data(data)
    if demo:
        check_database(data)
    installation.migrate()
    from docimo.web import background

    lines = _demo_lines() if demo else _greeting()
    use_pool(_CHORE_CONNECTIONS)
    chores = background.Chores()
    threading.Thread(target=_announce, args=(host, port, lines), daemon=True).start()
    server = Granian(
        "docimo.web.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=workers or min(os.cpu_count() or 1, 4),
        blocking_threads=_WAITING_THREADS,
        # A whole lecture hall may send at once; its requests wait and are not turned away.
        backlog=4096,
        backpressure=4096,
        backpressure_timeout=10_000,
        respawn_failed_workers=True,
        workers_kill_timeout=10,
        log_level=LogLevels.error,
    )
    try:
        server.serve()
    finally:
        chores.stop()


def _settle_environment(host: str, port: int, demo: bool) -> None:
    """Workers and jobs are new processes, which take their settings from it."""
    os.environ.pop("DOCIMO_DEMO_KEY", None)
    if demo:
        if not is_loopback(host):
            raise InputError("The demo signs anyone in, so it listens on loopback only.")
        os.environ.update(
            DOCIMO_DEMO_KEY=secrets.token_urlsafe(12), DOCIMO_URL="", DOCIMO_SMTP_URL=""
        )
    if not is_loopback(host) and not os.environ.get("DOCIMO_URL", "").startswith("https://"):
        raise InputError(
            f"To listen on {host}, put an HTTPS proxy in front, and set DOCIMO_URL to its address."
        )
    if not os.environ.get("DOCIMO_URL"):
        os.environ["DOCIMO_URL"] = f"http://{f'[{host}]' if ':' in host else host}:{port}"


def _check_port(host: str, port: int) -> None:
    """The workers share their port, and would share it with another server too."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}") from error
    if not port:
        raise InputError("The port must be 1 or more.")


def _greeting() -> list[str]:
    from docimo.web.accounts.links import set_up_link
    from docimo.web.accounts.models import Person

    config = read_config()
    lines = [f"docimo is running at {config.url}"]
    if config.smtp is None:
        lines.append(f"DOCIMO_SMTP_URL is not set, so mail goes to {config.data / MAIL_FOLDER}")
    if not Person.objects.filter(is_office=True).exists():
        lines.append(f"Create the first office account at {set_up_link()}")
    return lines


def _demo_lines() -> list[str]:
    from docimo.web.demo.university import fill_if_empty
    from docimo.web.demo.views import role_links

    fill_if_empty()
    return [f"{role}: {link}" for role, link in role_links().items()]


def _announce(host: str, port: int, lines: Sequence[str]) -> None:
    """Only once the links would work."""
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    while True:
        try:
            socket.create_connection((reachable, port), timeout=1).close()
        except OSError:
            time.sleep(0.05)
        else:
            print(*lines, sep="\n", flush=True)
            return
