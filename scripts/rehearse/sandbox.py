"""Commands that see a scratch folder as their root, through bubblewrap. The machine itself is not changed."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from functools import cache
from pathlib import Path, PurePosixPath

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "groundling-rehearsal"
PATH = "/usr/local/bin:/usr/bin:/bin"
USER, GROUP = "993", "990"
# The machine lends its shell and C library, which the base image would bring.
_LENT = ("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64")
# What pip and the hub's client need to find the network.
_NETWORK_FILES = ("/etc", "/run/systemd/resolve", "/usr/share/ca-certificates")
_NETWORK_VARIABLES = ("PIP_", "HF_HUB_D", "HF_HUB_E", "HF_ENDPOINT", "SSL_CERT_", "REQUESTS_CA_")


class RehearsalError(Exception):
    pass


def run(command: list[str]) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, umask=0o022)
    if done.returncode:
        raise RehearsalError(f"{command[0]} … {command[-1]} failed:\n{done.stdout[-3000:]}")
    return done.stdout


def install(prefix: Path, *packages: str) -> None:
    if not shutil.which("micromamba"):
        raise RehearsalError("micromamba is needed, to install Python and bubblewrap")
    options = ["--yes", "--quiet", "--always-copy", "--override-channels", "--channel", "conda-forge"]
    run(["micromamba", "create", *options, "--prefix", str(prefix), *packages])


@cache
def bubblewrap() -> str:
    program = CACHE / "bubblewrap/bin/bwrap"
    if not program.exists():
        shutil.rmtree(program.parents[1], ignore_errors=True)
        install(program.parents[1], "bubblewrap")
    try:
        run([str(program), "--ro-bind", "/", "/", "--unshare-pid", "true"])
    except RehearsalError as error:
        raise RehearsalError(
            f"{error}It needs root or user namespaces. See docs/operator/lambda.md"
        ) from None
    return str(program)


def for_building(root: Path, folder: PurePosixPath, env: Mapping[str, str]) -> list[str]:
    """With the network, and a root that can be written to."""
    network = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(_NETWORK_VARIABLES) or name.lower().endswith("_proxy")
    }
    files = [word for path in _NETWORK_FILES for word in ("--ro-bind-try", path, path)]
    return [*_sandbox(root, folder, {"HOME": "/root", **network, **env}), *files, "--dev", "/dev"]


def as_on_lambda(root: Path, folder: PurePosixPath, env: Mapping[str, str], tmp: Path) -> list[str]:
    """`tmp` becomes /tmp. Only root can really become another user; anyone else is shown as that user."""
    tmp.chmod(0o1777)
    command = [*_sandbox(root, folder, env), "--bind", str(tmp), "/tmp"]
    for device in ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"):
        command += ["--dev-bind", device, device]
    command += ["--remount-ro", "/"]
    if os.geteuid():
        return [*command, "--unshare-user", "--uid", USER, "--gid", GROUP]
    return [*command, "setpriv", "--reuid", USER, "--regid", GROUP, "--clear-groups", "--no-new-privs"]


def _sandbox(root: Path, folder: PurePosixPath, env: Mapping[str, str]) -> list[str]:
    command = [bubblewrap(), "--die-with-parent", "--unshare-pid", "--bind", str(root), "/"]
    command += [word for path in _LENT for word in ("--ro-bind-try", path, path)]
    command += ["--proc", "/proc", "--dir", str(folder), "--chdir", str(folder), "--clearenv"]
    for name, value in {"PATH": PATH, "LANG": "C.UTF-8", **env}.items():
        command += ["--setenv", name, value]
    return command
