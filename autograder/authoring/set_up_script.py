"""Does the work of a one-file notebook's first cell, on the student's machine.

This file is packed into the notebook and run from there, so it imports nothing of ours.
"""

from __future__ import annotations

import hashlib
import importlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

PLAN = ".set_up.json"
REPLACED = "replaced"
RESTART = "Restart the kernel (in Colab, the session), and run this cell again."


def set_up(packed: ZipFile, name: str) -> None:
    plan = json.loads(packed.read(PLAN))
    if sys.version_info < tuple(plan["python"]):
        oldest = ".".join(map(str, plan["python"]))
        say(f"This notebook needs Python {oldest} or later, and this is {sys.version.split()[0]}.")
    folder = working_folder(name)
    unpack(packed, folder, plan["editable"])
    # The grader runs a notebook beside its files, so the same paths have to work here.
    os.chdir(folder)
    sys.path[:] = [str(folder), *(path for path in sys.path if path != str(folder))]
    if str(folder.parent) not in sys.path:
        sys.path.append(str(folder.parent))  # a module of the student's, beside the notebook
    is_complete = install_missing(plan["requirements"])
    importlib.invalidate_caches()
    if plan["editable"]:
        say(
            f"You may edit {', '.join(plan['editable'])} in that folder. Your edits are not saved "
            "in the notebook, so keep a copy, and hand in a zip of the notebook and the folder."
        )
    if is_complete:
        say("Ready. After a restart or a reset, run the cells again from this one.")


def say(text: str) -> None:
    print(text, flush=True)


def working_folder(name: str) -> Path:
    """Find or make the folder to work in. It stays the same, wherever the student has moved."""
    used = [Path(path) for path in sys.path if Path(path).name == name]
    try:
        here = used[0] if used else Path.cwd()
        folder = here if here.name == name else here / name
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        say(f"The folder {name} cannot be used here ({error.strerror}), so it is a temporary one.")
        folder = Path(tempfile.mkdtemp(), name)
        folder.mkdir()
    return folder


def unpack(packed: ZipFile, folder: Path, editable: list[str]) -> None:
    new, changed = [], []
    for name in packed.namelist():
        if name.startswith(".set_up."):
            continue
        path, content = folder / name, packed.read(name)
        if not path.exists():
            new.append(name)
        elif name in editable:
            continue
        else:
            old = path.read_bytes()
            if old == content:
                continue
            # The grader uses the course's copy, so the notebook must too. Theirs is kept.
            write(folder / REPLACED / f"{name}.{hashlib.sha256(old).hexdigest()[:8]}", old)
            changed.append(name)
        write(path, content)
    if new:
        noun = "files" if len(new) > 1 else "file"
        say(f"Unpacked {len(new)} {noun} into {folder}, and working there.")
    else:
        say(f"The files are in {folder} already. Working there.")
    if changed:
        say(f"Restored {', '.join(changed)}. What was there is kept in {folder / REPLACED}.")
        loaded = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
        if any(str(folder / name) in loaded for name in changed):
            say(RESTART)


def write(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, since half of an editable file would never be mended."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".draft-{os.getpid()}")
    draft.write_bytes(content)
    if content.startswith(b"#!"):
        draft.chmod(0o755)
    draft.replace(path)


def install_missing(requirements: list[str]) -> bool:
    missing = [line for line in requirements if is_missing(line)]
    if not missing:
        return True
    command = installer()
    if command is None:
        quoted = " ".join(f'"{line}"' for line in missing)
        say(
            f"This Python has no pip, so it cannot install {', '.join(missing)}. Use the tool that "
            f"made its environment, as in: uv pip install {quoted}\nThen run this cell again."
        )
        return False
    say(f"Installing {', '.join(missing)}. This can take a minute.")
    done = subprocess.run([*command, *missing], capture_output=True, errors="replace")
    importlib.invalidate_caches()
    if done.returncode:
        say("That failed, and said:\n  " + "\n  ".join(done.stderr.strip().splitlines()[-3:]))
        say(
            "Check your connection and run this cell again, or install them in your usual way. "
            "Until then, the cells that need them will not work."
        )
        return False
    if any(is_missing(line) for line in missing):
        say(f"They are installed, but Python cannot see them yet. {RESTART}")
        return False
    return True


def installer() -> list[str] | None:
    """Return the command that installs into this Python. uv's environments have no pip."""
    if find_spec("pip"):
        options = ["--quiet", "--disable-pip-version-check", "--no-input"]
        return [sys.executable, "-m", "pip", "install", *options]
    uv = os.environ.get("UV") or shutil.which("uv")  # `uv run` sets the variable
    return [uv, "pip", "install", "--python", sys.executable] if uv else None


def is_missing(line: str) -> bool:
    """Tell whether a requirement has to be installed.

    Another version is left alone, since replacing it could break the student's other work.
    """
    from packaging.requirements import Requirement  # the kernel itself depends on it

    wanted = Requirement(line)
    if wanted.marker and not wanted.marker.evaluate():
        return False
    try:
        version = metadata.version(wanted.name)
    except metadata.PackageNotFoundError:
        return True
    if not wanted.specifier.contains(version, prereleases=True):
        say(
            f"You have {wanted.name} {version}, and this notebook asks for {line}. "
            f'If something fails, run %pip install "{line}" and restart the kernel.'
        )
    return False


if "packed" in globals():  # the first cell passes in both names
    set_up(globals()["packed"], globals()["folder"])
