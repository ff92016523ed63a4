"""The judge gets a process of its own, started afresh so that it inherits no thread or lock."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor

from autograder.startup_time import start_quickly


def worker_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start)


def _start() -> None:
    start_quickly()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # its parent ends it, once its job is done
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
