"""Under this Landlock ruleset, a child reads the libraries and writes only its own folder."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from py_landlock import (
    ABIVersion,
    AccessFs,
    PathBeneathAttr,
    RulesetAttr,
    abi,
    add_rule,
    create_ruleset,
    restrict_self,
)
from py_landlock.prctl import set_no_new_privs

READ = AccessFs.READ_FILE | AccessFs.EXECUTE
DEVICES = AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.IOCTL_DEV


class Ruleset:
    """The rules are worked out once in the template, since an installed course needs hundreds."""

    def __init__(self, version: int, readable: list[str]) -> None:
        known = ABIVersion(version)
        files = abi.get_supported_fs(known)
        self._handled = RulesetAttr(
            files, abi.get_supported_net(known), abi.get_supported_scope(known)
        )
        self._own = int(files & ~DEVICES)
        rules = [
            (os.devnull, READ | AccessFs.WRITE_FILE | AccessFs.TRUNCATE),
            ("/proc/self", AccessFs.READ_FILE | AccessFs.READ_DIR),
            # Python lists a folder to import from it, even one that is only partly readable.
            *(
                (p, AccessFs.READ_DIR)
                for p in sys.path
                if p.endswith(("site-packages", "dist-packages"))
            ),
            *((p, READ | AccessFs.READ_DIR if Path(p).is_dir() else READ) for p in readable),
        ]
        self._rules = [(path, int(access & files)) for path, access in rules]

    def apply(self, scratch: str) -> None:
        set_no_new_privs()
        ruleset = create_ruleset(self._handled)
        for path, access in [(scratch, self._own), *self._rules]:
            with suppress(FileNotFoundError):  # removed since, so there is nothing to allow
                descriptor = os.open(path, os.O_PATH)
                add_rule(ruleset, PathBeneathAttr(access, descriptor))
                os.close(descriptor)
        restrict_self(ruleset, None)
        os.close(ruleset)
