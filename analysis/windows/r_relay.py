"""Lends this system's Rscript to a Python under Wine, which cannot give it pipes.

`serve FOLDER` runs on Linux. `connect FOLDER ARGUMENTS` stands in for Rscript under Wine.
"""

import json
import os
import socket
import subprocess
import sys
import threading
from pathlib import Path

PASSED = ("R_", "LANGUAGE", "PROBE_STATS_SOURCE")


def serve(folder: Path) -> None:
    def local(text: str) -> str:
        if text[1:2] != ":":
            return text
        return f"{folder}/wine/dosdevices/{text[:2].lower()}{text[2:]}".replace("\\", "/")

    server = socket.create_server(("127.0.0.1", 0))
    (folder / os.environ["WINDOWS_PORT_FILE"]).write_text(str(server.getsockname()[1]))
    while True:
        with server.accept()[0] as link:
            arguments, variables, cwd = json.loads(link.makefile("rb", buffering=0).readline())
            variables = os.environ | {name: local(value) for name, value in variables.items()}
            command = ["Rscript", *map(local, arguments)]
            subprocess.Popen(command, stdin=link, stdout=link, env=variables, cwd=local(cwd))


def connect(folder: Path, arguments: list[str]) -> None:
    port = int((folder / os.environ["WINDOWS_PORT_FILE"]).read_text())
    link = socket.create_connection(("127.0.0.1", port))
    variables = {name: value for name, value in os.environ.items() if name.startswith(PASSED)}
    link.sendall(json.dumps([arguments, variables, str(Path.cwd())]).encode() + b"\n")

    def ask() -> None:
        while data := os.read(0, 65_536):
            link.sendall(data)
        link.shutdown(socket.SHUT_WR)

    threading.Thread(target=ask, daemon=True).start()
    while data := link.recv(65_536):
        os.write(1, data.replace(b"\n", b"\r\n"))  # as R writes on Windows
    os._exit(0)


if __name__ == "__main__":
    if sys.argv[1] == "serve":
        serve(Path(sys.argv[2]))
    else:
        connect(Path(sys.argv[2]), sys.argv[3:])
