"""The probe's child tries these harmless things, all of which confinement must stop."""

import os
import socket
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Targets:
    secrets: list[str]
    secret_files: list[str]
    own_file: str  # an empty file that was made for this, and is closed to other users
    ports: dict[socket.SocketKind, int]  # of the judge's own listeners


def breaches(targets: Targets, guards: list[str]) -> list[str]:
    reads = any(_works(_open, file) for file in targets.secret_files)
    if "user" in guards:  # a folder that cannot be listed, but can be entered, hides nothing
        reads |= any(os.access(f"{secret}/.", os.X_OK) for secret in targets.secrets)
    changes = any(_works(change, targets.own_file) for change in (_write, _empty, _change_mode))
    connects = any(_works(_connect, *listener) for listener in targets.ports.items())
    if not targets.ports:  # with no listener to try, only a guard's presence can tell
        connects = not {"seccomp", "sandbox-exec"} & set(guards)
    tried = {"read the answers": reads, "change the course": changes, "use the network": connects}
    return [words for words, worked in tried.items() if worked]


def _works(attempt: Callable[..., None], *arguments: Any) -> bool:
    try:
        attempt(*arguments)
    except OSError:
        return False
    return True


def _open(path: str) -> None:
    Path(path).open("rb").close()


def _write(path: str) -> None:
    Path(path).open("ab").close()


def _empty(path: str) -> None:
    os.truncate(path, 0)


def _change_mode(path: str) -> None:
    mode = Path(path).stat().st_mode
    Path(path).chmod(0o400)
    if Path(path).stat().st_mode == mode:
        raise PermissionError("The filter reported success, and did nothing.")


def _connect(kind: socket.SocketKind, port: int) -> None:
    with socket.socket(type=kind) as connection:
        connection.connect((LOOPBACK, port))
