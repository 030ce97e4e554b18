"""A form served on loopback with the hooks that the app gives it."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.studies import HOSTILE

HOOKS = '<meta name="probe-stats-post" content="/post"><meta name="probe-stats-back" content="/up">'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        html = self.server.form.read_text("utf-8").replace("<head>", f"<head>{HOOKS}", 1)
        self.answer(200, html if self.path == "/" else "home", "text/html")

    def do_POST(self):
        server = self.server
        path = server.form.with_name("posted.csv")
        path.write_bytes(self.rfile.read(int(self.headers["Content-Length"])))
        server.headers = self.headers
        if not server.refusal:
            server.take(path)
        status, body = server.refusal or (200, json.dumps({"ok": True, "message": HOSTILE}))
        self.answer(status, body, "application/json")

    def answer(self, status, body, kind):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Set-Cookie", "token=1")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def served(form, take):
    """`take` is given each posted file. Set `refusal` to reply with a status and a body."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.form, server.take, server.refusal = form, take, None
        server.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
