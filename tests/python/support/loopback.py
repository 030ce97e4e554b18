"""An OpenAI-compatible server on 127.0.0.1, over real HTTP, whose replies the caller writes.

with Loopback(lambda request: '{"score": 45}') as server:
    settings = server.settings()   # the body of a [judges.NAME] or [rewriter] table
"""

import json
import re
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from probe_stats.collect.judges.kinds.chat import Chat

_FENCED = re.compile(r"^<(essay-\w+)>\n(.*?)\n</\1>$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict
    body: dict
    received: float = field(default_factory=time.monotonic)

    @property
    def prompt(self):
        """All the messages, joined."""
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def essays(self):
        """The fenced texts of a scoring request (one) or a pairwise request (two)."""
        return [match[2] for match in _FENCED.finditer(self.prompt)]


@dataclass(frozen=True)
class Completion:
    """A well-formed reply. `usage` is counted from the texts if True, and left out if None."""

    content: str | None
    finish_reason: str | None = "stop"
    model: str | None = None
    fingerprint: str = "fp_loopback"
    usage: dict | bool | None = True
    headers: dict = field(default_factory=dict)

    def document(self, request, model):
        usage = self.usage
        if usage is True:
            sent, written = len(request.prompt) // 2 + 1, len(self.content or "") // 2
            usage = {"prompt_tokens": sent, "completion_tokens": written}
        message = {"role": "assistant", "content": self.content}
        return {
            "object": "chat.completion",
            "model": self.model or model or request.body["model"],
            "system_fingerprint": self.fingerprint,
            "choices": [{"index": 0, "message": message, "finish_reason": self.finish_reason}],
            **({"usage": usage} if usage else {}),
        }


@dataclass(frozen=True)
class Raw:
    """Any status and body: a dict, bytes, or an iterable of bytes that is sent piece by piece."""

    status: int
    body: dict | bytes | Iterable[bytes] = b""
    headers: dict = field(default_factory=dict)


HANG_UP = object()


def error(status, code=None, message="refused", headers=None):
    return Raw(status, {"error": {"code": code, "message": message}}, headers or {})


class Loopback:
    """`reply(request)` runs on many threads and returns a str, a Completion, a Raw or HANG_UP.

    Preflight calls are answered here and kept in `preflights`, unless `own_preflight` is set.
    Set `model` to answer under another name than the one requested.
    """

    def __init__(self, reply, latency=0.0, own_preflight=False):
        self.reply, self.latency, self.own_preflight = reply, latency, own_preflight
        self.model = None
        self.requests, self.preflights = [], []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.loopback = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def settings(self, **keys):
        """TOML lines for a judge or rewriter that calls this server. Keywords add or replace."""
        defaults = {
            "provider": "openai-compatible",
            "model": "loopback-1",
            "price": {"input": 2, "output": 8},
            "retry_wait": 0,
        }
        table = {**defaults, **keys, "base_url": self.url}
        return "".join(f"{key} = {_toml(value)}\n" for key, value in table.items())

    def answer(self, request):
        if request.prompt == Chat.preflight and not self.own_preflight:
            self.preflights.append(request)
            reply = '{"ready": true}'
        else:
            self.requests.append(request)
            time.sleep(self.latency)
            reply = self.reply(request)
        if isinstance(reply, str):
            reply = Completion(reply)
        if isinstance(reply, Completion):
            return Raw(200, reply.document(request, self.model), reply.headers)
        return reply


def _toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)


class _Server(ThreadingHTTPServer):
    request_queue_size = 512


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:  # the client was killed, or gave up
            self.close_connection = True

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        if len(data := self.rfile.read(length)) < length:
            raise ConnectionError
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.loopback.answer(Request(self.path, headers, json.loads(data)))
        if reply is HANG_UP:
            raise ConnectionError
        body = reply.body
        if isinstance(body, dict):
            body = json.dumps(body, ensure_ascii=False).encode()
        self.send_response(reply.status)
        framing = {"Content-Length": len(body)} if isinstance(body, bytes) else {}
        self.close_connection = not framing
        for name, value in {"Content-Type": "application/json", **framing, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [body] if framing else body:
            self.wfile.write(piece)

    def log_message(self, *_):
        pass
