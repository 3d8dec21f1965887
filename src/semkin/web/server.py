"""Runs the web application under Uvicorn: opens the socket, and sets the security headers."""

import gc
import ipaddress
import socket
import sys
import warnings
from collections.abc import Callable

import uvicorn

from semkin.engine.kernels import dispatch
from semkin.errors import InputError, SemkinWarning
from semkin.web.app import create_app
from semkin.web.resources import Served

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    ("content-security-policy", _POLICY),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-cache"),  # The page's modules have no version in their names.
]


def serve(served: Served, host: str, port: int, ready: Callable[[str], object]) -> None:
    """Take over this process until it is stopped. `ready` is told the address."""
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        shown = f"[{address}]" if ":" in address else address
        # A local server answers only to these names. A hostile web page can point a name of its
        # own at this machine (DNS rebinding), but cannot fake the Host header.
        hosts = {"localhost", "127.0.0.1", "[::1]", host, shown}
        is_local = ipaddress.ip_address(address).is_loopback
        if not is_local:
            problem = "anyone who can reach this address can use the taxonomy and the index"
            warnings.warn(problem, SemkinWarning, stacklevel=2)
        dispatch.mode = "interpreted"  # Only the worker processes compile kernels.
        app = create_app(served, hosts if is_local else None)
        warnings.simplefilter("ignore", SemkinWarning)  # Each response lists its unknown items.
        sys.setswitchinterval(0.001)  # A busy thread soon lets the event loop in.
        gc.freeze()  # Later collections skip all that has been loaded.
        ready(f"http://{shown}:{port}/")
        config = uvicorn.Config(
            app,
            headers=_HEADERS,
            log_level="warning",
            access_log=False,
            ws="none",
            timeout_graceful_shutdown=1,
        )
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"a port is a number from 0 to 65535, not {port}")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise InputError(
            f"cannot listen on {host}, port {port}: {cause}; choose another --port or --host"
        ) from error
    # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
