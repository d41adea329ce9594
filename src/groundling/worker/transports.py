"""Where calls come from: a Unix socket or the standard streams. Light enough to open before all else."""

import os
import socket
import stat
import sys
import threading
from contextlib import suppress

from groundling.errors import SetupError
from groundling.service.start import is_provisioned

# The shim gives a worker 15 s, and its last attempt to connect comes at 12.7 s.
_LISTEN_WITHIN = 11


class Stdio:
    def __init__(self) -> None:
        if not (sys.stdin and sys.stdout):
            raise SetupError("EVAL_RPC_TRANSPORT is 'stdio', but standard input or output is closed")
        # Keep the real streams to ourselves, so that no library's print or child process can touch a frame.
        self.input = os.fdopen(os.dup(0), "rb")
        self.output = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr

    def close(self) -> None:
        """The streams end with the process."""


class Ipc:
    """Bound at once: the kernel holds the shim's connection while the worker warms up."""

    def __init__(self, path: str) -> None:
        self._path = path
        self.listener = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
        try:
            with suppress(FileNotFoundError):
                if stat.S_ISSOCK(os.stat(path).st_mode):
                    os.unlink(path)
            self.listener.bind(path)
            self._inode = os.stat(path).st_ino
        except OSError as error:
            raise SetupError(
                f"EVAL_RPC_IPC_ENDPOINT: cannot listen at {path}: {error.strerror or error}"
            ) from None
        if is_provisioned():
            # Lambda may freeze the process once the shim has connected, so the warming must come first.
            late = threading.Timer(_LISTEN_WITHIN, self.listener.listen)
            late.daemon = True
            late.start()
        else:
            self.listener.listen()

    def close(self) -> None:
        with suppress(OSError):
            # A successor may already have taken the path.
            if os.stat(self._path).st_ino == self._inode:
                os.unlink(self._path)


def open_transport() -> Stdio | Ipc:
    if (os.environ.get("EVAL_IO") or "rpc").lower() != "rpc":
        raise SetupError("EVAL_IO should be 'rpc'")
    transport = (os.environ.get("EVAL_RPC_TRANSPORT") or "stdio").lower()
    if transport == "stdio":
        return Stdio()
    if transport == "ipc":
        return Ipc(os.environ.get("EVAL_RPC_IPC_ENDPOINT") or "/tmp/eval.sock")
    raise SetupError("EVAL_RPC_TRANSPORT should be 'stdio' or 'ipc'")
