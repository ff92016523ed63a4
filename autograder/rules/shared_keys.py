"""Flags a key to own numbers that a classmate used too, or that the roster does not give them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from autograder.student.key import plain_key

from .notices import Flag, Notice
from .student_ids import Student

MOST_NAMED = 5


class KeyFlags:
    def __init__(
        self,
        keys: Mapping[str, Sequence[str]],
        roster: Mapping[str, Student],
        former_keys: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """Take the keys of the whole class, and those of their former ids, by student."""
        self._keys, self._roster = keys, roster
        self._users, self._owners = defaultdict(list), defaultdict(set)
        for student, used in sorted(keys.items()):
            for key in used:
                self._users[key].append(student)
        for listed in roster.values():
            email = listed.email or ""
            for name in (listed.id, email, email.partition("@")[0], listed.lms_user_id):
                self._owners[plain_key(name)].add(listed.id)
        for student, former in (former_keys or {}).items():
            for key in former:
                self._owners[plain_key(key)].add(student)

    def of(self, student: str) -> list[Notice]:
        flags = []
        for key in self._keys.get(student, []):
            if others := [other for other in self._users[key][:MOST_NAMED] if other != student]:
                flags.append(Notice(Flag.SHARED_KEY, {"key": key, "others": others}))
            if self._is_foreign(key, student):
                flags.append(Notice(Flag.FOREIGN_KEY, {"key": key}))
        return flags

    def _is_foreign(self, key: str, student: str) -> bool:
        listed, owners = self._roster.get(student), self._owners[key]
        if student in owners or plain_key(student) in (key, key.partition("@")[0]):
            return False
        # Without their email, we cannot tell whether an email is theirs.
        return bool(owners or (listed and listed.email))
