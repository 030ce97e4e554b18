"""The server, and who may talk to it: this computer's browser, at the address that was printed."""

import logging
import mimetypes
import os
import secrets
import socket
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import waitress
from flask import Flask, Response
from werkzeug.wrappers import Request

from probe_stats.app import routes
from probe_stats.app.form import MAX_BYTES, MAX_FILES, MAX_TYPED_BYTES
from probe_stats.app.workspace import Workspace
from probe_stats.core.errors import InputError, system_cause
from probe_stats.core.messages import Message, words

_HOST = "127.0.0.1"
_USUAL_PORT = 8642  # a browser keeps a page's unsent answers under its port
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self';"
        " frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# Windows takes these from its registry, where other programs leave types that `nosniff` refuses.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
Wsgi = Callable[[dict[str, Any], Any], Iterable[bytes]]


@dataclass(frozen=True)
class Site:
    address: str
    workspace: Workspace
    run: Callable[[], None]  # until Ctrl-C


@contextmanager
def serving(folder: Path | None, port: int | None) -> Iterator[Site]:
    """On leaving, every running step is stopped, and its replies under way are recorded."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with (
        _listening(port) as listener,
        tempfile.TemporaryDirectory(prefix="probe-stats-") as scratch,
        closing(Workspace(folder, Path(scratch))) as workspace,
    ):
        port, token = listener.getsockname()[1], secrets.token_urlsafe(18)
        server = waitress.create_server(
            site(workspace, token, port),
            sockets=[listener],
            threads=8,
            max_request_body_size=2 * MAX_BYTES,  # under this, our own page explains the limit
        )
        yield Site(f"http://{_HOST}:{port}/{token}/", workspace, server.run)


def _listening(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((_HOST, _USUAL_PORT))
    try:
        return socket.create_server((_HOST, port or 0))
    except OSError as error:
        raise InputError("app-port", port=port, cause=system_cause(error)) from None


def site(workspace: Workspace, token: str, port: int) -> Wsgi:
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    app = Flask(__package__)
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_BYTES,
        MAX_FORM_PARTS=MAX_FILES + 100,
        MAX_FORM_MEMORY_SIZE=MAX_TYPED_BYTES,
        LANGUAGE="en" if os.environ.get("PROBE_STATS_LANGUAGE", "").startswith("en") else "zh",
        WORKSPACE=workspace,
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.register_blueprint(routes.pages)

    @app.after_request
    def harden(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    return _guarded(app, token, port)


def _guarded(app: Wsgi, token: str, port: int) -> Wsgi:
    """The token is the first part of every path. A cookie would go to other local ports too."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (_HOST, "localhost")}

    def guard(environ: dict[str, Any], start: Any) -> Iterable[bytes]:
        request = Request(environ, populate_request=False)
        host = environ.get("HTTP_HOST", "").lower()
        given, _, rest = environ["PATH_INFO"].removeprefix("/").partition("/")
        if (
            host in hosts
            and request.origin in (None, f"http://{host}")
            and secrets.compare_digest(given.encode(), token.encode())
        ):
            return app(environ | {"SCRIPT_NAME": f"/{token}", "PATH_INFO": f"/{rest}"}, start)
        text = "\n\n".join(words(Message("app-forbidden"), language) for language in ("zh", "en"))
        return Response(text, 403, _HEADERS, mimetype="text/plain")(environ, start)

    return guard
