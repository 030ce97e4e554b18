"""Lends this system's Rscript to a Python under Wine, which cannot give it pipes.

`serve FOLDER` runs on Linux. `connect FOLDER ARGUMENTS` stands in for Rscript under Wine.
One connection carries R's input and output. A second brings back its errors and exit status,
and R is killed when that one closes.
"""

import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

PASSED = ("R_", "LANGUAGE", "PROBE_STATS_SOURCE")
HOST = "127.0.0.1"


def local(folder: str, value: object) -> object:
    """A path of Windows as Linux names it. Any other value stays."""
    if not isinstance(value, str) or value[1:3] not in (":\\", ":/"):
        return value
    drive = {"c": f"{folder}/wine/drive_c", "z": ""}[value[0].lower()]
    return drive + value[2:].replace("\\", "/")


def local_request(folder: str, line: bytes) -> bytes:
    call = json.loads(line)
    call["arguments"] = {name: local(folder, given) for name, given in call["arguments"].items()}
    return json.dumps(call).encode() + b"\n"


def serve(folder: str) -> None:
    server = socket.create_server((HOST, 0))
    Path(folder, os.environ["WINDOWS_PORT_FILE"]).write_text(str(server.getsockname()[1]))
    while True:
        threading.Thread(target=run_r, args=(server.accept()[0],), daemon=True).start()


def run_r(link: socket.socket) -> None:
    with link, suppress(OSError, ValueError):  # the caller may be killed at any moment
        arguments, variables, cwd, port = json.loads(link.makefile("rb", buffering=0).readline())
        leash = socket.create_connection((HOST, port))
        streams = {"stdin": link, "stdout": link, "stderr": subprocess.PIPE}
        r = subprocess.Popen(
            ["Rscript", *arguments], **streams, env=os.environ | variables, cwd=cwd
        )

        def watch() -> None:
            with leash, suppress(OSError):
                leash.recv(1)
            r.kill()

        threading.Thread(target=watch, daemon=True).start()
        errors = r.communicate()[1].decode(errors="replace")
        leash.sendall(json.dumps([errors, r.returncode]).encode() + b"\n")


def connect(folder: str, arguments: list[str]) -> None:
    there = partial(local, folder)
    if (request := Path("request")).exists():  # the audit of a script asks through a file
        request.write_bytes(local_request(folder, request.read_bytes()))
    port = int(Path(f"Z:{folder}", os.environ["WINDOWS_PORT_FILE"]).read_text())
    link, door = socket.create_connection((HOST, port)), socket.create_server((HOST, 0))
    variables = {name: there(text) for name, text in os.environ.items() if name.startswith(PASSED)}
    start = [[*map(there, arguments)], variables, there(str(Path.cwd())), door.getsockname()[1]]
    link.sendall(json.dumps(start).encode() + b"\n")
    leash = door.accept()[0]

    def ask() -> None:
        for line in sys.stdin.buffer:
            link.sendall(local_request(folder, line))
        link.shutdown(socket.SHUT_WR)

    threading.Thread(target=ask, daemon=True).start()
    with suppress(ConnectionResetError):  # R has ended with a request unread
        while data := link.recv(65_536):
            os.write(1, data.replace(b"\n", b"\r\n"))  # as R writes on Windows
    errors, status = json.loads(leash.makefile("rb").readline())
    os.write(2, errors.encode())
    os._exit(status)


if __name__ == "__main__":
    if sys.argv[1] == "serve":
        serve(sys.argv[2])
    else:
        connect(sys.argv[2], sys.argv[3:])
