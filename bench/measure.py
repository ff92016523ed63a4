"""Times a command from start to exit, and samples the memory of all its processes."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SCRIPTS = Path(sys.executable).parent
ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
SAMPLE_SECONDS = 1.0


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_mb: float
    printed: str


def measure(command: list[str], folder: Path, memory: bool = False) -> Measured:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        peak, started = 0, time.perf_counter()
        process = psutil.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=out, stderr=err)
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=SAMPLE_SECONDS if memory else None)
                break
            peak = max(peak, memory_of_tree(process))
        seconds = time.perf_counter() - started
        out.seek(0)
        err.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{err.read()[-3000:]}")
        return Measured(seconds, peak / 2**20, out.read())


def memory_of_tree(root: psutil.Process) -> int:
    """Add up the proportional set sizes, which count a page that forks share only once."""
    total = 0
    with suppress(psutil.Error):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.uss)
    return total


def cpu_of_tree(root: psutil.Process) -> float:
    """Add up the seconds of CPU so far, with those of children that have ended."""
    total = 0.0
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total
