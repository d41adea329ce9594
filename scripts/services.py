"""Real servers for the tests: installed from conda-forge into `.services/`, and run on loopback.

python scripts/services.py start|stop|kill [NAME…]
"""

import argparse
import fcntl
import os
import pwd
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

HOME = Path(__file__).resolve().parents[1] / ".services"
HOST = "127.0.0.1"
# Clear of the servers' usual ports, and of those that the system gives to outgoing connections.
PORTS = range(28100, 32000)


class ServiceError(Exception):
    pass


def opensearch(programs: Path, folder: Path, port: int) -> list[str]:
    home, config = programs / "libexec/opensearch", folder / "config"
    shutil.copytree(home / "config", config, dirs_exist_ok=True)
    # The stock options write logs into the installation, and ask for a large heap.
    (config / "jvm.options").write_text(
        "-Xms512m\n-Xmx512m\n-XX:+UseSerialGC\n-XX:TieredStopAtLevel=1\n"
        "-javaagent:agent/opensearch-agent.jar\n--add-opens=java.base/java.nio=ALL-UNNAMED\n"
    )
    environment = [
        f"OPENSEARCH_JAVA_HOME={programs}/lib/jvm",
        f"OPENSEARCH_PATH_CONF={config}",
        f"OPENSEARCH_TMPDIR={folder}",
    ]
    settings = {
        "path.data": folder / "data",
        "path.logs": folder / "logs",
        "network.host": HOST,
        "http.port": port,
        "transport.port": 0,
        "discovery.type": "single-node",
        "cluster.routing.allocation.disk.threshold_enabled": "false",
    }
    # The installation is not ours to write to, and the package comes without this folder.
    (home / "plugins").mkdir(exist_ok=True)
    (home / "extensions").mkdir(exist_ok=True)
    return ["env", *environment, f"{home}/bin/opensearch", *(f"-E{k}={v}" for k, v in settings.items())]


def mongodb(programs: Path, folder: Path, port: int) -> list[str]:
    options = f"--bind_ip {HOST} --port {port} --nounixsocket --wiredTigerCacheSizeGB 0.25 --quiet"
    return [f"{programs}/bin/mongod", "--dbpath", f"{folder}/data", *options.split()]


def valkey(programs: Path, folder: Path, port: int) -> list[str]:
    # It would otherwise rewrite its command line, and with it the folder's name.
    options = f"--bind {HOST} --port {port} --set-proc-title no --maxmemory 128mb"
    return [f"{programs}/bin/valkey-server", "--dir", f"{folder}/data", "--save", "", *options.split()]


def listens(port: int) -> bool:
    with suppress(OSError), socket.create_connection((HOST, port), timeout=2):
        return True
    return False


def has_its_shards(port: int) -> bool:
    connection = HTTPConnection(HOST, port, timeout=5)
    try:
        connection.request("GET", "/_cluster/health?wait_for_status=yellow&timeout=2s")
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()


@dataclass(frozen=True)
class Kind:
    package: str
    scheme: str
    # The command must name the server's folder: that is how its process is known to be ours.
    command: Callable[[Path, Path, int], list[str]]
    ready: Callable[[int], bool] = listens


KINDS = {
    "opensearch": Kind("opensearch=3.5", "http", opensearch, has_its_shards),
    "mongodb": Kind("mongodb=8.0", "mongodb", mongodb),
    "valkey": Kind("valkey-server=9.1", "redis", valkey),
}


class Server:
    """`mongodb` is the one that the tests share. `mongodb-faults` is another, with its own port and data."""

    def __init__(self, name: str) -> None:
        self.name, self._program = name, name.partition("-")[0]
        if self._program not in KINDS:
            raise ServiceError(f"{name} is not a service. There are: {', '.join(KINDS)}")
        self._kind = KINDS[self._program]

    @property
    def folder(self) -> Path:
        return HOME.resolve() / "run" / self.name

    @property
    def url(self) -> str:
        return f"{self._kind.scheme}://{HOST}:{self._number('port')}"

    @property
    def pid(self) -> int | None:
        """Of the process that we started, if it still runs. After a reboot the number may be another's."""
        pid = self._number("pid")
        return pid if pid and f"{self.folder}/" in _command_line(pid) else None

    def start(self) -> None:
        _make_home()
        with (HOME / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not self.pid:
                self._launch(self._install())
        port = self._number("port")
        _wait(lambda: not self.pid or self._kind.ready(port), 300)
        if not (self.pid and self._kind.ready(port)):
            self.kill()
            raise ServiceError(f"{self.name} did not start. From {self.folder}/log:\n{self._cause()}")

    def stop(self) -> None:
        if not self._end(signal.SIGTERM):
            self.kill()

    def kill(self) -> None:
        self._end(signal.SIGKILL)

    def _end(self, how: signal.Signals) -> bool:
        if not (pid := self.pid):
            return True
        with suppress(ProcessLookupError):
            os.killpg(pid, how)
        return _wait(lambda: not self.pid and _is_free(self._number("port")), 30)

    def _install(self) -> Path:
        programs = HOME.resolve() / self._program
        mark = programs / f".installed-{self._kind.package}"
        if not mark.exists():
            if not shutil.which("micromamba"):
                raise ServiceError(f"micromamba is needed, to install {self._program}. See AGENTS.md")
            print(f"Installing {self._kind.package} from conda-forge", file=sys.stderr)
            shutil.rmtree(programs, ignore_errors=True)
            options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
            command = ["micromamba", "create", *options, "--prefix", str(programs), self._kind.package]
            if subprocess.run(command, umask=0o022).returncode:
                raise ServiceError(f"micromamba could not install {self._kind.package}")
            mark.touch()
        return programs

    def _launch(self, programs: Path) -> None:
        (self.folder / "data").mkdir(parents=True, exist_ok=True)
        # Clients find a restarted server where they left it.
        ports = [self._number("port"), *random.sample(PORTS, 100)]
        port = next(port for port in ports if port and _is_free(port))
        command = self._kind.command(programs, self.folder, port)
        if user := _unprivileged():
            for path in [self.folder, *self.folder.rglob("*")]:
                os.lchown(path, user["user"], user["group"])
        with (self.folder / "log").open("wb") as log:
            process = subprocess.Popen(
                command,
                env={"PATH": os.environ["PATH"], "HOME": str(self.folder), "LANG": "C.UTF-8"},
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **user,
            )
        (self.folder / "port").write_text(str(port))
        (self.folder / "pid").write_text(str(process.pid))

    def _number(self, name: str) -> int:
        try:
            return int((self.folder / name).read_text())
        except (FileNotFoundError, ValueError):
            return 0

    def _cause(self) -> str:
        lines = (self.folder / "log").read_text(errors="replace").splitlines()
        marks = ("Exception", "Error", "ERROR", '"s":"E"', '"s":"F"')
        errors = [line for line in lines if any(mark in line for mark in marks) and line[:1] != "\t"]
        return "\n".join(line[:400] for line in (errors or lines)[-5:])


def _unprivileged() -> dict[str, Any]:
    """Whom root runs the servers as. OpenSearch refuses to run as root."""
    if os.geteuid():
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _make_home() -> None:
    if HOME.exists():
        return
    HOME.unlink(missing_ok=True)  # a link whose folder was cleared away
    closed = any(not folder.stat().st_mode & 0o001 for folder in HOME.parents)
    if closed and _unprivileged():
        elsewhere = Path(tempfile.mkdtemp(prefix="groundling-services-", dir="/var/tmp"))
        elsewhere.chmod(0o755)
        HOME.symlink_to(elsewhere)
    else:
        HOME.mkdir()


def _command_line(pid: int) -> str:
    if not Path("/proc/self").exists():
        return subprocess.run(["ps", "-ww", "-o", "args=", str(pid)], capture_output=True, text=True).stdout
    # It reads as empty for a moment while a launcher hands over to the server.
    for _ in range(5):
        try:
            if line := Path(f"/proc/{pid}/cmdline").read_bytes():
                return os.fsdecode(line)
        except OSError:
            break
        time.sleep(0.05)
    return ""


def _is_free(port: int) -> bool:
    with suppress(OSError), socket.create_server((HOST, port)):
        return True
    return False


def _wait(done: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not done():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.2)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description="Real servers for the tests, on loopback.")
    parser.add_argument("action", choices=["start", "stop", "kill"])
    parser.add_argument("names", nargs="*", help=f"{', '.join(KINDS)}; by default, all")
    arguments = parser.parse_args()
    os.umask(0o022)
    everything = KINDS if arguments.action == "start" else sorted(path.name for path in HOME.glob("run/*"))
    try:
        for server in [Server(name) for name in arguments.names or everything]:
            getattr(server, arguments.action)()
            print(f"{server.name}: {server.url if server.pid else 'stopped'}")
    except ServiceError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
