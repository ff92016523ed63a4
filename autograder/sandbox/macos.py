"""On macOS, each child starts under `sandbox-exec`, with a profile that refuses all but this."""

import json
from collections.abc import Iterable
from pathlib import Path

SANDBOX_EXEC = "/usr/bin/sandbox-exec"
START_UP = ".start-up"  # a folder in the child's own, for what libraries write as they load
FOR_EVERY_CHILD = """(version 1)
(deny default)
(allow process-fork process-exec)
(allow signal (target same-sandbox))
(deny process-info*)
(allow process-info* (target same-sandbox))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.")
  (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.hostname" "kern.version" "kern.argmax" "kern.boottime" "kern.usrstack64"
    "kern.maxfilesperproc" "sysctl.proc_translated"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read-metadata)
(allow file-read* (literal "/") (subpath "/dev/fd"))
(allow file-read* file-write-data (literal "/dev/null"))
(allow system-socket (socket-domain AF_UNIX))
"""


def profile(readable: Iterable[str], libraries: Iterable[str], own: str) -> str:
    """Write the profile of a child whose folder is `own`. No path may lead through a link."""
    folder = f"(subpath {_quoted(own)})"
    rules = [
        f"(allow file-read* file-write* file-map-executable {folder})",
        f"(allow network-bind network-inbound (local unix-socket {folder}))",
        f"(allow network-outbound (remote unix-socket {folder}))",
        f"(allow ipc-posix-sem (ipc-posix-name-prefix {_quoted(semaphore_prefix(own))}))",
        *(f"(allow file-read* file-map-executable (subpath {_quoted(p)}))" for p in readable),
        # Python lists a folder to import from it, even one that is only partly readable.
        *(
            f"(allow file-read-data (require-all (vnode-type DIRECTORY) (subpath {_quoted(p)})))"
            for p in libraries
            if p.endswith("site-packages")
        ),
    ]
    return FOR_EVERY_CHILD + "".join(f"{rule}\n" for rule in rules)


def semaphore_prefix(own: str) -> str:
    """Return how a child's locks are named, so that it can reach no other child's."""
    return f"/{Path(own).name[-8:]}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
