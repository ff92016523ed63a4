"""Remember under which key the typed answers were worked out, even across a restart."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

MEMORY = Path(".autograder-keys.json")


def earlier_key(notebook: str, key: str, answers: Mapping[str, Any]) -> str | None:
    """Return the other key under which these same answers were last seen, if there is one.

    Otherwise note them under this key. The memory is only a help, so it never raises an error.
    """
    digests = {name: _digest(value) for name, value in answers.items()}
    memory, seen = {}, {}
    with suppress(OSError, ValueError, LookupError, TypeError):
        memory = dict(json.loads(MEMORY.read_bytes()))
        earlier, seen = str(memory[notebook]["key"]), dict(memory[notebook]["answers"])
        # A new or changed answer was worked out under this key. Early in a Run All there is none.
        if earlier != key and seen and digests.items() <= seen.items():
            return earlier if digests else None
    with suppress(OSError):
        memory[notebook] = {"key": key, "answers": seen | digests}
        MEMORY.write_text(json.dumps(memory), encoding="ascii")
    return None


def _digest(value: Any) -> str:
    # A set's order changes from one start of Python to the next.
    text = ascii(sorted(map(ascii, value)) if isinstance(value, set | frozenset) else value)
    return hashlib.sha256(text.encode()).hexdigest()[:12]
