"""The reading page and `POST /rank` over HTTP. Needs the `serve` extra."""

import ipaddress
import socket
from collections.abc import Callable, Iterable

from cnatar.errors import SetupError
from cnatar.pipeline import Ranker

try:
    import python_multipart  # noqa: F401
    import uvicorn

    from cnatar.server import connections
    from cnatar.server.app import create_app
    from cnatar.server.gate import Limits
except ModuleNotFoundError as error:
    raise SetupError(f"the server needs {error.name}; run: pip install 'cnatar[serve]'") from error

__all__ = ["Limits", "create_app", "serve"]


def serve(
    ranker: Ranker,
    host: str,
    port: int,
    limits: Limits,
    names: Iterable[str],
    on_ready: Callable[[str], None],
    tokenizers: Iterable[str] = (),
) -> None:
    """Load the models, give `on_ready` the address, and answer until interrupted. `names` are further Host names."""
    with _bound(host, port) as listener:
        ranker.warm()
        address, port = listener.getsockname()[:2]
        public = not ipaddress.ip_address(address).is_loopback
        app = create_app(ranker, limits, [host, *names], any_address=public, tokenizers=tokenizers)
        config = connections.config(app, limits)
        listener.listen(config.backlog)
        on_ready(f"http://{f'[{host}]' if ':' in host else host}:{port}/")
        uvicorn.Server(config).run([listener])


def _bound(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise SetupError(f"cannot listen on {host} port {port}: {cause}; give another --port or --host") from error
    # asyncio leaves this unset on a socket that it did not make, and each answer would then wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
