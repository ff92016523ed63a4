"""Flags a key to own numbers that a classmate used too, or that the roster does not give them."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import lru_cache
from pathlib import Path

from autograder.course.files import signature
from autograder.records.facts import MarkStore
from autograder.records.roster import Student, roster
from autograder.result import Result
from autograder.student.draws import plain_key

SHARED, FOREIGN = "A classmate used the same key", "By the roster, this is not the student's key"
MOST_NAMED = 5


class KeyFlags:
    def __init__(self, keys: Mapping[str, Sequence[str]], roster: Mapping[str, Student]) -> None:
        """`keys` are those of the whole class, by student."""
        self._keys, self._roster = keys, roster
        self._users, self._owners = defaultdict(list), defaultdict(set)
        for student, used in sorted(keys.items()):
            for key in used:
                self._users[key].append(student)
        for listed in roster.values():
            email = listed.email or ""
            for name in (listed.id, email, email.partition("@")[0], listed.lms_user_id):
                self._owners[plain_key(name)].add(listed.id)

    def of(self, student: str) -> list[str]:
        flags = []
        for key in self._keys.get(student, []):
            if others := [other for other in self._users[key][:MOST_NAMED] if other != student]:
                flags.append(f"{SHARED}, `{key}`: {', '.join(others)}.")
            if self._is_foreign(key, student):
                flags.append(f"{FOREIGN}: `{key}`.")
        return flags

    def put_on(self, result: Result) -> None:
        kept = [flag for flag in result.flags if not flag.startswith((SHARED, FOREIGN))]
        result.flags = kept + self.of(result.student)

    def _is_foreign(self, key: str, student: str) -> bool:
        listed, owners = self._roster.get(student), self._owners[key]
        if student in owners or plain_key(student) in (key, key.partition("@")[0]):
            return False
        # Without their email, we cannot tell whether an email is theirs.
        return bool(owners or (listed and listed.email))


def flag_keys(marks: MarkStore, fresh: Sequence[Result], store: bool) -> None:
    """One student's key may put a flag on a classmate's stored result, or take one off."""
    with marks.locked() if store else nullcontext():
        known = {path.stem: _keys_in(path, signature(path)) for path in marks.folder.glob("*.json")}
        keys = {student: keys for student, (keys, _) in known.items()}
        flags = KeyFlags(keys | {r.student: r.keys for r in fresh}, roster(marks.course))
        for result in fresh:
            flags.put_on(result)
        due = [s for s, (_, had) in known.items() if had != flags.of(s)] if store else []
        for result in marks.results(due):
            flags.put_on(result)
            marks.reflag(result)


@lru_cache(maxsize=20_000)
def _keys_in(path: Path, _signature: object) -> tuple[list[str], list[str]]:
    """A result's keys, and its flags about them. The service asks this after every upload."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        record = json.loads(path.read_bytes())
        return record["keys"], [f for f in record["flags"] if f.startswith((SHARED, FOREIGN))]
    return [], []
