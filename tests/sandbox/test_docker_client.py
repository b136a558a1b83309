"""What Docker's client library does on Windows, and with credential helpers."""

import asyncio
import base64
import json
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import docker
import pytest

from burnish._core.errors import AnalysisError
from burnish._core.progress import no_progress
from burnish._core.settings.checks import SandboxSettings
from burnish._sandbox.docker_engine import Docker, _Container
from burnish._sandbox.interface import Needs

HELPERS = {
    "good": """echo '{"Username": "me", "Secret": "open"}'""",
    "broken": "echo 'the token has expired'; exit 1",
    "chatty": "echo 'an update is available'",
}


class ClosedPipe(socket.socket):
    """The client's named pipe, once either thread has closed it."""

    def refuse(self, *_):
        raise RuntimeError("Can not reuse socket after connection was closed.")

    recv = sendall = shutdown = refuse


async def test_a_closed_pipe_ends_the_container_as_a_closed_socket_does():
    ours, theirs = socket.socketpair()
    theirs.close()
    api = SimpleNamespace(remove_container=lambda name, force: None)
    pipe = ClosedPipe(fileno=ours.detach())
    container = _Container(api, "gone", pipe, asyncio.get_running_loop())

    assert await container.read() == b""
    with pytest.raises(BrokenPipeError):
        await container.write(b"cancel\n")
    await container.kill()


class Daemon(BaseHTTPRequestHandler):
    """It has the images with `local` in their name, and cannot pull those with `private`."""

    def do_GET(self):
        self.answer([{"Id": "1"}] if "local" in self.path else [])

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.logins = json.loads(base64.urlsafe_b64decode(self.headers["X-Registry-Config"]))
        self.answer({"error": "Access denied."} if "private" in self.path else {"stream": "Done"})

    def answer(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Builds on a base image, and gives the helpers that ran and the passwords that were sent."""
    ran = tmp_path / "ran"
    ran.touch()
    for name, script in HELPERS.items():
        helper = tmp_path / f"docker-credential-{name}"
        helper.write_text(f"#!/bin/sh\necho {name} >> '{ran}'\n{script}\n")
        helper.chmod(0o755)
    config = {"credsStore": "missing", "credHelpers": {f"{name}.test": name for name in HELPERS}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    async def build(base):
        with docker.APIClient(f"tcp://127.0.0.1:{server.server_port}", version="1.41") as api:
            api.trust_env = False
            engine = Docker(api, SandboxSettings(base_image=base))
            await engine.prepare(Needs("", 17, 17, {}, {}), no_progress)
        sent = {host: login["Password"] for host, login in server.logins.items() if login}
        return ran.read_text().split(), sent

    with ThreadingHTTPServer(("127.0.0.1", 0), Daemon) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield build
        server.shutdown()


@pytest.mark.parametrize(
    ("base", "ran", "sent"),
    [
        ("jdk:17", [], {}),
        ("good.test/jdk:17", ["good"], {"good.test": "open"}),
        ("good.test/local:17", [], {}),
        ("broken.test/jdk:17", ["broken"], {}),
        ("chatty.test/jdk:17", ["chatty"], {}),
    ],
)
async def test_only_the_helper_for_an_image_to_pull_runs_and_it_may_fail(build, base, ran, sent):
    assert await build(base) == (ran, sent)


@pytest.mark.parametrize(
    ("base", "said"),
    [("private:17", "docker-credential-missing not installed"), ("broken.test/private", "expired")],
)
async def test_a_pull_that_fails_names_the_helper_that_did(build, base, said):
    with pytest.raises(AnalysisError, match=f"(?s)Access denied.*{said}"):
        await build(base)
