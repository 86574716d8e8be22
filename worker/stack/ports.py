"""The few TCP ports of a stack: finding free ones, and asking whether a server answers."""

import errno
import socket
from contextlib import ExitStack

from pixie.errors import InvalidInput, Unavailable
from pixie.settings import Settings

LOOPBACK = "127.0.0.1"


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server((LOOPBACK, 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def check_ports(settings: Settings) -> None:
    if settings.port == settings.flower_port:
        raise InvalidInput(
            f"PIXIE_PORT and PIXIE_FLOWER_PORT are both {settings.port}. Change one."
        )
    _check(settings.host, settings.port, "PIXIE_PORT")
    _check(LOOPBACK, settings.flower_port, "PIXIE_FLOWER_PORT")


def _check(host: str, port: int, variable: str) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Unavailable(
                f"Port {port} is in use. Stop what listens there, or set {variable} to another."
            ) from error
        raise Unavailable(
            f"Pixie cannot listen on {host}, port {port} ({error.strerror}). "
            f"Check PIXIE_HOST and {variable}."
        ) from error


def url(host: str, port: int) -> str:
    """Return the address at which this machine reaches a server that listens on `host`."""
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def answers(address: str) -> bool:
    import httpx

    try:
        return httpx.get(address, timeout=2, trust_env=False).is_success
    except httpx.TransportError:
        return False
