"""Every server and proxy here is on loopback."""

import os
import socket
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

import pytest

from probe_stats.collect.llm import proxy
from probe_stats.study.scoring.score import score
from support.loopback import Loopback
from support.messages import refused
from support.scoring import ready_study


@pytest.fixture
def server(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with Loopback(lambda request: "45") as server:
        yield server


@pytest.fixture
def remote(monkeypatch, server):
    monkeypatch.setattr(proxy, "is_local", lambda host: False)
    return server


def scored(root, server):
    return score(ready_study(root, {"j": server.settings(concurrency=1)}, essays=1)).tally.done


@pytest.mark.parametrize(("variable", "scheme"), [("HTTP_PROXY", "http"), ("ALL_PROXY", "socks4")])
def test_a_local_server_is_reached_directly(tmp_path, monkeypatch, server, variable, scheme):
    with Loopback(lambda request: "0") as middle:
        monkeypatch.setenv(variable, f"{scheme}://{urlsplit(middle.url).netloc}")
        assert scored(tmp_path, server) == 2
    assert middle.preflights == []


@pytest.mark.parametrize(("exempt", "through"), [("", 2), ("127.0.0.1", 0)])
def test_another_is_reached_through_the_proxy(tmp_path, monkeypatch, remote, exempt, through):
    with Loopback(lambda request: "45") as middle:
        monkeypatch.setenv("HTTP_PROXY", urlsplit(middle.url).netloc)
        monkeypatch.setenv("NO_PROXY", exempt)
        assert scored(tmp_path, remote) == 2
    assert (len(middle.requests), len(remote.requests)) == (through, 2 - through)


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_a_socks_proxy_carries_the_calls(tmp_path, monkeypatch, remote, scheme):
    pytest.importorskip("socksio")
    ports = []

    def pump(source, sink):
        while data := source.recv(65536):
            sink.sendall(data)

    class Socks(StreamRequestHandler):
        def handle(self):
            self.rfile.read(3)
            self.wfile.write(b"\x05\x00")
            ports.append(int.from_bytes(self.rfile.read(10)[-2:]))
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
            with socket.create_connection(("127.0.0.1", urlsplit(remote.url).port)) as far:
                back = threading.Thread(target=pump, args=(far, self.request))
                back.start()
                pump(self.request, far)
                far.shutdown(socket.SHUT_WR)
                back.join()

    with ThreadingTCPServer(("127.0.0.1", 0), Socks) as middle:
        threading.Thread(target=middle.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{middle.server_address[1]}")
        done = scored(tmp_path, remote)
        middle.shutdown()
    assert (done, set(ports)) == (2, {urlsplit(remote.url).port})


@pytest.mark.parametrize("address", ["ftp://me:secret@127.0.0.1:1", "http://127.0.0.1:secret"])
def test_a_proxy_that_cannot_be_used_is_named(tmp_path, monkeypatch, remote, address):
    monkeypatch.setenv("ALL_PROXY", address)
    with refused("call-proxy") as caught:
        scored(tmp_path, remote)
    assert "secret" not in str(caught.value)
