"""A stand-in for `python -m` and `python -c` that has the package and its libraries loaded already.

Importing them takes each new process several seconds. Here a server imports them once, and forks
for each caller. The fork gets the caller's arguments, environment, folder, open files and signals,
and dies with it. What Python reads only as it starts, such as the locale, stays the server's.
"""

import atexit
import gc
import importlib
import json
import multiprocessing
import os
import pkgutil
import runpy
import select
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

_LOADED_LATE = (
    *("openai.resources.chat", "scipy.stats", "sklearn.metrics", "statsmodels.api"),
    *("matplotlib.backends.backend_agg", "matplotlib.backends.backend_pdf", "openpyxl"),
)
_CALLERS_FILES = 250  # the server keeps its own files above this number


@cache
def warm_python():
    """The path of the program. Where it cannot work, that is Python itself."""
    if sys.platform != "linux":
        return sys.executable
    program = Path(tempfile.mkdtemp(prefix="warm-"), "python")
    atexit.register(shutil.rmtree, program.parent)
    caller = shlex.join([sys.executable, "-IS", __file__, "call", str(program)])
    program.write_text(f'#!/bin/sh\nexec {caller} "$@"\n')
    program.chmod(0o700)
    server = subprocess.Popen(
        [sys.executable, "-P", __file__, "serve", program],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
    atexit.register(lambda: server.stdin.close())  # it ends when its input does
    assert server.stdout.readline() == b"ready\n"
    return str(program)


def call(program, arguments):
    files = [number for number in range(_CALLERS_FILES) if Path(f"/dev/fd/{number}").exists()]
    leash, _held = os.pipe()
    link = socket.socket(socket.AF_UNIX)
    link.connect(f"{program}.socket")
    socket.send_fds(link, [b"."], [leash, *files])
    link.sendall(json.dumps([files, arguments, dict(os.environ), str(Path.cwd())]).encode() + b"\n")
    for number in files:
        os.close(number)
    replies = link.makefile()
    pid = int(replies.readline())
    for kind in (signal.SIGINT, signal.SIGTERM):
        signal.signal(kind, lambda kind, _: os.kill(pid, kind))
    status = int(replies.readline())
    os._exit(status if status >= 0 else 128 - status)


def serve(program):
    """Returns only in a fork, with the link to its caller."""
    for number in range(3, _CALLERS_FILES):
        os.dup2(0, number)
    gc.disable()
    package = importlib.import_module("probe_stats")
    own = (found.name for found in pkgutil.walk_packages(package.__path__, "probe_stats."))
    for name in (*own, *_LOADED_LATE):
        if not name.endswith("__main__"):
            importlib.import_module(name)
    gc.freeze()
    gc.enable()
    multiprocessing.set_executable(program)  # for the app's steps
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.create_server(f"{program}.socket", family=socket.AF_UNIX) as listener:
        print("ready", flush=True)
        while 0 not in select.select([0, listener], [], [])[0]:
            link, _ = listener.accept()
            if not os.fork():
                return link
            link.close()
    os._exit(0)


def become_caller(link):
    """Returns in a further fork. This one only tells the caller how that ends."""
    import fcntl  # Windows has none

    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if pid := os.fork():
        try:
            link.sendall(b"%d\n" % pid)
            link.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.wait()[1]))
        finally:
            os._exit(0)
    _, (leash, *received), _, _ = socket.recv_fds(link, 1, _CALLERS_FILES)
    with link, link.makefile() as request:
        files, arguments, environment, folder = json.loads(request.readline())
    # The kernel kills this process at the moment that the caller's end of the leash closes.
    fcntl.fcntl(leash, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(leash, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(leash, fcntl.F_SETFL, os.O_ASYNC)
    os.closerange(3, _CALLERS_FILES)
    for number, file in zip(files, received, strict=True):
        os.dup2(file, number)
        os.close(file)
    for number, name in enumerate(("stdin", "stdout", "stderr")):  # a stream remembers its kind
        stream = os.fdopen(number, "w" if number else "r", 1, "utf-8", closefd=False)
        setattr(sys, name, stream)
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    return arguments


def run(arguments):
    start = next(n for n, word in enumerate(arguments) if word in ("-c", "-m"))
    how, what, *rest = arguments[start:]
    sys.argv = [how, *rest]
    if how == "-m":
        runpy.run_module(what, run_name="__main__", alter_sys=True)
    else:
        exec(what, {"__name__": "__main__"})


if __name__ == "__main__":
    role, program, *given = sys.argv[1:]
    if role == "call":
        call(program, given)
    else:
        run(become_caller(serve(program)))
