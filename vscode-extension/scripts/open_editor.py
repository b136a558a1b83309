"""Serves a project in code-server with the packaged extension installed, on loopback only."""

import argparse
import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import time
import webbrowser
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

_VSIX = Path(__file__).resolve().parents[1] / "burnish.vsix"
_START_SECONDS = 120
_STOP_SECONDS = 10
_QUIET_SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "remote.autoForwardPorts": False,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "files.hotExit": "off",
}


@contextmanager
def serve(
    prefix: Path,
    state: Path,
    settings: Mapping[str, object],
    environment: Mapping[str, str],
    *,
    trusted: bool = True,
) -> Iterator[str]:
    """Gives the editor's URL. `prefix` is a conda environment. `PASSWORD` guards the page."""
    for scope in ("User", "Machine"):
        file = state / "data" / scope / "settings.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps({**_QUIET_SETTINGS, **settings}), encoding="utf-8")
    # bin/code-server takes the PATH's node, under which extensions may fail to load.
    command = [
        *(str(prefix / part) for part in ("bin/node", "share/code-server/out/node/entry.js")),
        f"--config={state / 'config.yaml'}",
        f"--user-data-dir={state / 'data'}",
        f"--extensions-dir={state / 'extensions'}",
    ]
    port = _free_port()
    options = [
        f"--bind-addr=127.0.0.1:{port}",
        "--auth=password",
        "--disable-telemetry",
        "--disable-update-check",
        "--disable-proxy",
        "--disable-getting-started-override",
        "--ignore-last-opened",
        *(["--disable-workspace-trust"] if trusted else []),
    ]
    # Without VSCODE_CLI, a login shell's PATH replaces ours, and the programs in .tools are lost.
    env = {**environment, "EXTENSIONS_GALLERY": "{}", "VSCODE_CLI": "1"}
    with (state / "code-server.log").open("wb") as log:
        install = [*command, "--install-extension", str(_VSIX), "--force"]
        subprocess.run(install, env=env, stdout=log, stderr=log, check=True, timeout=_START_SECONDS)
        editor = subprocess.Popen(
            [*command, *options], env=env, stdout=log, stderr=log, start_new_session=True
        )
    try:
        _wait_for(port, editor, Path(log.name))
        yield f"http://127.0.0.1:{port}"
    finally:
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(editor.pid, signal.SIGTERM)
            editor.wait(_STOP_SECONDS)
        with suppress(ProcessLookupError):
            os.killpg(editor.pid, signal.SIGKILL)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _wait_for(port: int, editor: "subprocess.Popen[bytes]", log: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while editor.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
            return
        time.sleep(0.1)
    raise SystemExit(f"code-server did not start. See {log}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--code-server", type=Path, required=True, help="its conda environment")
    parser.add_argument("--server", type=Path, required=True, help="the burnish command")
    parser.add_argument("--state", type=Path, required=True, help="a folder for the editor's files")
    arguments = parser.parse_args()
    if not _VSIX.exists():
        raise SystemExit(f"{_VSIX} is missing. Run `npm ci && npm run package` beside it.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    password = secrets.token_hex(8)
    settings = {"burnish.server": str(arguments.server.absolute())}
    environment = {**os.environ, "PASSWORD": password}
    state = arguments.state.absolute()
    with serve(arguments.code_server.absolute(), state, settings, environment) as url:
        page = f"{url}/?folder={quote(str(arguments.project.resolve()))}"
        print(f"Open {page}\nThe password is {password}\nCtrl-C stops the editor.", flush=True)
        if sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
            webbrowser.open(page)
        signal.pause()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main()
