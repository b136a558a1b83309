"""Sandboxes from Linux namespaces, with the host's JDK."""

import asyncio
import contextlib
import os
import shutil
import signal
import sys
import tempfile
from asyncio.subprocess import DEVNULL, PIPE, STDOUT
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from burnish._core.checksums import install_with_checksum, is_intact
from burnish._core.errors import AnalysisError
from burnish._core.folders import cache_folder, sandbox_sources
from burnish._core.progress import Progress, Step
from burnish._core.settings.checks import SandboxSettings
from burnish._core.snapshot import digest_of
from burnish._sandbox import interface, toolkit
from burnish._sandbox.interface import Launch, Needs, Tail

# The system's programs and libraries. Not /usr/local or /usr/src, where people keep their own.
_SYSTEM = (
    *("usr/bin", "usr/sbin", "usr/lib*", "usr/share", "bin", "sbin", "lib*", "nix/store"),
    *("etc/alternatives", "etc/ld.so.cache", "etc/java*", "etc/ssl/certs/java", "etc/fonts"),
    *("etc/crypto-policies", "etc/pki/java", "etc/pki/ca-trust", "etc/maven/m2.conf"),
)
_WALLS = (
    *("--unshare-all", "--unshare-user", "--die-with-parent"),
    *("--uid", str(interface.NOBODY), "--gid", str(interface.NOBODY), "--cap-drop", "ALL"),
    *("--hostname", "localhost", "--proc", "/proc", "--dev", "/dev"),
)
_PROBE_SECONDS = 60


@dataclass(frozen=True)
class Bubblewrap:
    program: str
    settings: SandboxSettings
    # Before 0.7 a scratch folder cannot be given a size, so its use is watched instead.
    sizes_scratch: bool
    name = "bubblewrap"

    @classmethod
    async def find(cls, settings: SandboxSettings) -> "Bubblewrap":
        program = shutil.which("bwrap")
        if not program:
            raise AnalysisError(
                "bubblewrap is not installed.",
                "On Linux, install the package `bubblewrap`.",
            )
        _, usage = await _run([program, "--help"], _PROBE_SECONDS)
        probe = [program, *_WALLS, *_system_mounts(), "/bin/sh", "-c", ":"]
        status, output = await _run(probe, _PROBE_SECONDS)
        if status != 0:
            raise AnalysisError(
                f"bubblewrap is installed but cannot start ({output.strip()}).",
                "Allow unprivileged user namespaces: on Ubuntu give bwrap an AppArmor profile "
                "with `userns`, elsewhere set the sysctl user.max_user_namespaces or "
                "kernel.unprivileged_userns_clone.",
            )
        return cls(program, settings, "--size" in usage)

    async def prepare(self, needs: Needs, progress: Progress) -> "_Sandbox":
        from filelock import AsyncFileLock

        jdk = Path(needs.java_home, "release").read_bytes() if needs.java_home else b""
        built = cache_folder() / "toolkits" / digest_of(toolkit.toolkit_digest(needs), jdk)
        if not is_intact(built):
            progress(Step(toolkit.BUILDING))
            built.parent.mkdir(parents=True, exist_ok=True)
            async with AsyncFileLock(built.parent / "lock"):
                if not is_intact(built):
                    await self._build(needs, built)
        built.touch()
        return _Sandbox(self, needs, built)

    async def _build(self, needs: Needs, built: Path) -> None:
        with tempfile.TemporaryDirectory(dir=built.parent) as scratch:
            out = Path(scratch, "out")
            out.mkdir()
            launch = Launch(["sh", f"{interface.TOOLKIT}/src/{needs.toolkit.folder}build.sh"])
            sandbox = _Sandbox(self, replace(needs, files={}), out)
            status, output = await _run(sandbox.command(launch, "--bind"), toolkit.BUILD_SECONDS)
            if status != 0:
                raise AnalysisError(
                    f"The sandbox could not be built: {output[-2000:]}",
                    f"Check that the JDK in {needs.java_home} is complete, and version 17 or later."
                    if needs.java_home
                    else "Python's tools need glibc 2.28 or later. Try BURNISH_SANDBOX=docker.",
                )
            install_with_checksum(out, built)


@dataclass(frozen=True)
class _Sandbox:
    engine: Bubblewrap
    needs: Needs
    built: Path

    async def spawn(self, launch: Launch) -> "_Process":
        process = await _start(self.command(launch), stdin=PIPE, stderr=PIPE)
        return _Process(process, self.engine.settings.memory_mb << 20)

    def command(self, launch: Launch, bind_built: str = "--ro-bind") -> list[str]:
        java_home = launch.java_home or self.needs.java_home
        sources = sandbox_sources()
        mounts = {
            **{str(folder): folder for folder in _jdk_folders(Path(java_home)) if java_home},
            **{f"/etc/{name}": sources / "etc" / name for name in ("hosts", "passwd")},
            f"{interface.TOOLKIT}/src": sources,
            **{f"{interface.TOOLKIT}/lib/{name}": jar for name, jar in self.needs.tools.items()},
            **{f"{interface.FILES}/{name}": path for name, path in self.needs.files.items()},
        }
        environment = {
            **interface.ENVIRONMENT,
            **launch.environment,
            "JAVA_HOME": java_home,
            "PATH": f"{java_home}/bin:/usr/bin:/bin",
        }
        size = ["--size", str(interface.SCRATCH_BYTES)] if self.engine.sizes_scratch else []
        command = [self.engine.program, *_WALLS, *_system_mounts()]
        for folder in interface.SCRATCH:
            command += [*size, "--tmpfs", folder]
        for inside, outside in mounts.items():
            command += ["--ro-bind", str(outside), inside]
        for name, value in environment.items():
            command += ["--setenv", name, value]
        command += [bind_built, str(self.built), f"{interface.TOOLKIT}/out"]
        return [*command, "--remount-ro", "/dev", "--remount-ro", "/", *launch.arguments()]


class _Process:
    def __init__(self, process: asyncio.subprocess.Process, memory: int) -> None:
        self._process = process
        self._memory = memory
        self._errors = Tail()
        self._draining = asyncio.create_task(self._drain())

    @property
    def errors(self) -> str:
        return str(self._errors)

    async def read(self) -> bytes:
        assert self._process.stdout
        return await self._process.stdout.read(1 << 20)

    async def write(self, data: bytes) -> None:
        assert self._process.stdin
        self._process.stdin.write(data)
        await self._process.stdin.drain()

    async def kill(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        _kill(self._process)
        await asyncio.wait([self._draining])

    async def exceeds_limits(self) -> bool:
        return await asyncio.to_thread(self._measure)

    def _measure(self) -> bool:
        import psutil

        memory = threads = scratch = 0
        with contextlib.suppress(psutil.Error):
            for child in psutil.Process(self._process.pid).children(recursive=True):
                with contextlib.suppress(psutil.Error, OSError):
                    memory += child.memory_info().rss
                    threads += child.num_threads()
                    folders = [f"/proc/{child.pid}/root{name}" for name in interface.SCRATCH]
                    scratch = max(shutil.disk_usage(folder).used for folder in folders)
        too_much_disk = scratch > 2 * interface.SCRATCH_BYTES
        return memory > self._memory or threads > interface.MAX_PROCESSES or too_much_disk

    async def _drain(self) -> None:
        assert self._process.stderr
        while data := await self._process.stderr.read(1 << 16):
            self._errors.add(data)
        await self._process.wait()


def _system_mounts() -> Iterator[str]:
    for path in (path for pattern in _SYSTEM for path in Path("/").glob(pattern)):
        if path.is_symlink() and path.parent == Path("/"):
            yield from ("--symlink", str(path.readlink()), str(path))
        elif path.exists():
            yield from ("--ro-bind", str(path), str(path))


def _jdk_folders(home: Path) -> list[Path]:
    """A JDK from conda links to the libraries beside it."""
    in_conda = (home.parent.parent / "conda-meta").is_dir()
    return [home.parent if in_conda else home]


async def _start(command: list[str], stdin: int, stderr: int) -> asyncio.subprocess.Process:
    """In a session of its own, which has no terminal to type into and can be killed as one."""
    return await asyncio.create_subprocess_exec(
        *command,
        stdin=stdin,
        stdout=PIPE,
        stderr=stderr,
        env={},
        limit=1 << 20,
        start_new_session=True,
    )


def _kill(process: asyncio.subprocess.Process) -> None:
    """The whole group: bubblewrap's child does not die with it until the mounts are made."""
    if sys.platform != "win32" and process.returncode is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


async def _run(command: list[str], seconds: float) -> tuple[int | None, str]:
    process = await _start(command, stdin=DEVNULL, stderr=STDOUT)
    try:
        async with asyncio.timeout(seconds):
            output, _ = await process.communicate()
    except TimeoutError:
        raise AnalysisError(
            f"bubblewrap did not finish setting up the sandbox in {seconds:g} seconds.",
            "Look for a mount that hangs, such as a network drive, or set BURNISH_SANDBOX=docker.",
        ) from None
    finally:
        _kill(process)
    return process.returncode, output.decode(errors="replace")
