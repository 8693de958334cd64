"""A viser server that only its own page can reach.

Any page in the user's browser may open a WebSocket to loopback, and viser would accept it.
"""

import re
from http import HTTPStatus
from typing import Any

import viser
import websockets.asyncio.server

from dog_model.errors import RobotError
from dog_model.hooks import replaced

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
"""With any port, since ssh may forward it. Another name may be a stranger's, pointed here."""


def guarded_server() -> viser.ViserServer:
    serve, guarded = websockets.asyncio.server.serve, []

    def serve_guarded(*arguments: Any, process_request: Any, **options: Any) -> Any:
        def check(connection: Any, request: Any) -> Any:
            if not _is_own(request):
                return connection.respond(HTTPStatus.FORBIDDEN, "Open the address as printed.\n")
            if response := process_request(connection, request):
                # In a frame, another page could lure a click onto a button.
                response.headers["Content-Security-Policy"] = "frame-ancestors 'none'"
            return response

        guarded.append(True)
        return serve(*arguments, process_request=check, **options)

    with replaced(websockets.asyncio.server, "serve", serve_guarded):  # viser has no hook.
        server = viser.ViserServer("127.0.0.1", label="omnidog", verbose=False)
    if not guarded:
        server.stop()
        raise RobotError(f"viser {viser.__version__} can't be closed to other pages; use 1.1")
    return server


def _is_own(request: Any) -> bool:
    hosts, origins = request.headers.get_all("Host"), request.headers.get_all("Origin")
    # A query can make viser's page obey another server, which could then run scripts in it.
    if len(hosts) != 1 or not _LOOPBACK.fullmatch(hosts[0]) or "?" in request.path:
        return False
    return bool(origins == [f"http://{hosts[0]}"] or not (origins or "Upgrade" in request.headers))
