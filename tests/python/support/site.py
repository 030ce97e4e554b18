"""`probe-stats app` as a process of its own, and a visitor who sends it forms over HTTP."""

import html
import io
import json
import os
import re
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from dataclasses import dataclass
from pathlib import Path

from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.test import encode_multipart

from support.warm import warm_python

NO_KEYRING = {"PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def until(holds, seconds=300):
    """Wait for something that must happen. The limit only keeps a fault from hanging the tests."""
    deadline = time.monotonic() + seconds
    while not (result := holds()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


@dataclass
class Page:
    status: int
    url: str
    headers: dict
    body: bytes

    @property
    def html(self):
        return self.body.decode()

    @property
    def text(self):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.html)).split())

    def value(self, name):
        return html.unescape(re.search(rf'name="{name}" value="([^"]*)"', self.html)[1])


class App:
    """Paths are those of the study that is the app's own folder, unless they start with "/".

    With `python=sys.executable`, the app and its steps start from nothing, as a user's do.
    """

    def __init__(self, folder, language="en", env=None, python=None):
        self.folder, self.log = folder, Path(tempfile.mkdtemp(dir=folder.parent), "app.log")
        settings = {**os.environ, **NO_KEYRING, "PROBE_STATS_LANGUAGE": language, **(env or {})}
        command = [python or warm_python(), "-m", "probe_stats"]
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [*command, "app", folder, "--port", "0", "--no-browser"],
                stdout=log,
                stderr=log,
                env=settings,
            )

        def address():
            assert self.process.poll() is None, self.printed
            return re.search(r"http://\S+/\s", self.printed)

        self.address = until(address)[0].strip()

    @property
    def printed(self):
        return self.log.read_text("utf-8")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        assert "Traceback" not in self.printed, self.printed

    def url(self, path):
        return self.address + (path[1:] if path.startswith("/") else f"s/~/{path}")

    def fetch(self, url, data=None, headers=None):
        try:
            reply = _DIRECT.open(urllib.request.Request(url, data, headers or {}), timeout=300)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            return Page(reply.status, reply.url, dict(reply.headers), reply.read())

    def get(self, path, status=200, headers=None):
        page = self.fetch(self.url(path), headers=headers)
        assert page.status == status, page.text
        return page

    def post(self, path, do="", status=200, files=(), headers=None, **fields):
        """`files` are paths, or pairs of a name and bytes."""
        values = MultiDict({"do": do, **{name: str(value) for name, value in fields.items()}})
        for file in files:
            name, content = (file.name, file.read_bytes()) if isinstance(file, Path) else file
            values.add("files", FileStorage(io.BytesIO(content), name))
        boundary, body = encode_multipart(values)
        kind = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        page = self.fetch(self.url(path), body, kind | (headers or {}))
        assert page.status == status, page.text
        return page

    def pay(self, path, do, **fields):
        """Agree to the quoted price."""
        return self.post(path, do, agreed=self.post(path, do, **fields).value("agreed"), **fields)

    def job(self):
        return json.loads(self.get("job/state").body)

    def ended(self, path):
        until(lambda: not self.job()["running"])
        return self.get(path)
