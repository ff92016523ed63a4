"""The files of one attempt, and the digest by which they are known and damage is noticed."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import FOR_STAFF, Held
from autograder.intake.archives import is_clutter
from autograder.intake.finding import HandIn
from autograder.limits import MEGABYTE, Limits
from autograder.rules.facts import Attempt


class Damaged(Held):
    """Our copy of an attempt is not what was handed in."""


@dataclass(frozen=True)
class AttemptFiles:
    attempt: Attempt
    files: Mapping[str, Path | bytes]

    def read(self) -> dict[str, bytes]:
        if self.attempt.refused:
            raise Held(self.attempt.refused)
        files = self._contents()
        # A file manager may have left a file of its own in our folder.
        for found in (files, {name: files[name] for name in files if not is_clutter(name)}):
            sizes = {name: len(content) for name, content in found.items()}
            if _digest(sizes, found.__getitem__) == self.attempt.digest:
                return found
        raise Damaged(
            f"Our copy of attempt {self.attempt.number} is damaged. That is not your fault and "
            f"costs you nothing. {FOR_STAFF} grade the original again."
        )

    @property
    def is_whole(self) -> bool:
        try:
            self.read()
        except Held as held:
            return not isinstance(held, Damaged)
        return True

    def packed(self) -> "AttemptFiles":
        """Return a copy that holds the files' contents, for a machine that lacks our disk."""
        return replace(self, files=self._contents())

    def _contents(self) -> dict[str, bytes]:
        return {n: f.read_bytes() if isinstance(f, Path) else f for n, f in self.files.items()}


def attempt_from(hand_in: HandIn, limits: Limits) -> AttemptFiles:
    """Make an attempt of a hand-in. It has no number until it is set beside the others."""
    try:
        refused = hand_in.refused or _too_large(hand_in, limits)
        sizes = {name: path.stat().st_size for name, path in hand_in.files.items()}
        digest = _digest(sizes, lambda name: hand_in.files[name].read_bytes(), refused)
    except OSError as error:
        refused = f"{Path(error.filename).name} could not be opened: {error.strerror}."
        digest = _digest({}, str.encode, refused)
    time = hand_in.time.isoformat() if hand_in.time else None
    details = (hand_in.origin, time, hand_in.late, hand_in.identity, hand_in.repairs, refused)
    return AttemptFiles(Attempt(0, digest, *details), {} if refused else hand_in.files)


def _digest(
    sizes: Mapping[str, int], read: Callable[[str], bytes], refused: str | None = None
) -> str:
    digest = hashlib.sha256()
    for name, size in sorted(sizes.items()):
        digest.update(f"{name}\0{size}\0".encode())
        digest.update(b"" if refused else read(name))
    digest.update(str(refused).encode())
    return digest.hexdigest()


def _too_large(hand_in: HandIn, limits: Limits) -> str | None:
    advice = "Hand in only the notebook, with its outputs cleared."
    if len(hand_in.files) > limits.submission_files:
        return f"It has more than the limit of {limits.submission_files:,} files. {advice}"
    size = sum(path.stat().st_size for path in hand_in.files.values())
    if size > limits.submission_mb * MEGABYTE:
        return f"It is larger than the limit of {limits.submission_mb:g} MB. {advice}"
    return None
