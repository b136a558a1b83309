"""The image of a project's sandboxes. Jars are copied into it, which works on every engine."""

import contextlib
import tarfile
import tempfile
import time
from pathlib import Path
from typing import IO, Any

import docker
from docker.errors import APIError
from urllib3.exceptions import ReadTimeoutError

from burnish._core.errors import AnalysisError
from burnish._core.progress import Progress, Step
from burnish._core.snapshot import digest_of
from burnish._sandbox import toolkit
from burnish._sandbox.docker_login import choose_login
from burnish._sandbox.interface import PYTHON, Needs

LABEL = "dev.burnish.sandbox"
_KEPT_IMAGES = 12
_KEPT_SECONDS = 24 * 3600
# The versions that Temurin keeps publishing images for.
_LONG_TERM = (17, 21, 25)


def ensure_image(api: docker.APIClient, needs: Needs, base: str | None, progress: Progress) -> str:
    """The image's tag. Blocks while it is built."""
    version = needs.java_version
    if needs.release < version and version not in _LONG_TERM:
        version = next((lts for lts in _LONG_TERM if lts >= version), version)
    base = base or needs.toolkit.base_image or f"eclipse-temurin:{version}-jdk"
    stamps = [f"{name} {_stamp(path)}" for name, path in sorted(needs.files.items())]
    tag = "burnish:" + digest_of(toolkit.toolkit_digest(needs), base, str(needs.release), *stamps)
    if not api.images(tag, quiet=True):
        progress(Step(toolkit.BUILDING))
        try:
            _build(api, needs, base, tag)
        except ReadTimeoutError:
            raise AnalysisError(
                f"Docker was silent for {toolkit.BUILD_SECONDS:g} seconds while it built the "
                f"sandbox image on {base}.",
                f"Run `docker pull {base}` to see what it waits for, or set "
                "BURNISH_SANDBOX=bubblewrap.",
            ) from None
        _prune(api)
    return tag


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def _build(api: docker.APIClient, needs: Needs, base: str, tag: str) -> None:
    log = ""
    problem = choose_login(api, base)
    no_login = f"Docker's login for it could not be read: {problem}" if problem else ""
    with tempfile.TemporaryFile() as context:
        _pack(needs, context)
        for entry in api.build(
            fileobj=context,
            custom_context=True,
            dockerfile=f"src/{needs.toolkit.folder}Dockerfile",
            tag=tag,
            buildargs={"BASE_IMAGE": base, "RELEASE": str(needs.release)},
            labels={LABEL: "image"},
            network_mode="none",
            use_config_proxy=False,
            forcerm=True,
            decode=True,
            # The longest silence, so a pull that is slow but moves may take longer.
            timeout=toolkit.BUILD_SECONDS,
        ):
            log += entry.get("stream", "")
            if "error" in entry:
                last_step = log.rpartition("Step ")[2].partition("\n")[2]
                said = filter(None, (entry["error"].strip(), last_step[-1500:].strip(), no_login))
                jdk = f"a JDK {max(needs.release, 17)}"
                raise AnalysisError(
                    f"The sandbox image could not be built on {base}: {' '.join(said)}",
                    f"Set BURNISH_BASE_IMAGE to an image that Docker has or can pull, with "
                    f"{'glibc 2.28' if needs.toolkit is PYTHON else jdk} or later, or set "
                    "BURNISH_SANDBOX=bubblewrap.",
                )


def _pack(needs: Needs, context: IO[bytes]) -> None:
    groups = {"src": toolkit.source_files(needs.toolkit), "lib": needs.tools, "files": needs.files}
    with tarfile.open(fileobj=context, mode="w", dereference=True) as archive:
        for group, files in groups.items():
            folder = tarfile.TarInfo(group)
            folder.type = tarfile.DIRTYPE
            archive.addfile(_readable(folder))
            for name, path in files.items():
                archive.add(path, f"{group}/{name}", filter=_readable)
    context.seek(0)


def _readable(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.mode = 0o755
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def _prune(api: docker.APIClient) -> None:
    """Each change of a project's dependencies makes an image. One that is missed is built again."""
    images: list[dict[str, Any]] = api.images(filters={"label": LABEL})
    for image in sorted(images, key=lambda image: -image["Created"])[_KEPT_IMAGES:]:
        if image["Created"] < time.time() - _KEPT_SECONDS:
            # Docker refuses while a container uses it.
            with contextlib.suppress(APIError):
                api.remove_image(image["Id"])
