"""The login that a build of the image needs: that for its base image's registry, if any."""

import warnings

import docker
from docker import auth
from docker.errors import DockerException


def choose_login(api: docker.APIClient, base: str) -> str | None:
    """Sets what `api.build` sends. Returns why a login could not be read, if so: most base images
    are public, so that is no reason to stop."""
    registry, login, problem = auth.INDEX_NAME, None, None
    if not api.images(base, quiet=True):
        try:
            registry = auth.resolve_repository_name(base)[0]
            # The client warns of a missing helper, and then raises as well.
            with warnings.catch_warnings(action="ignore"):
                login = auth.load_config().resolve_authconfig(registry)
        # The last two are for a helper that prints something other than a login.
        except (DockerException, ValueError, KeyError) as error:
            problem = str(error.__cause__ or error)
    # `build` has no parameter for this. Left to itself, or given no entry, it runs every
    # credential helper that the user has for any registry, and fails if one does.
    api._auth_configs = auth.AuthConfig({"auths": {registry: login or {}}})  # type: ignore[attr-defined]
    return problem
