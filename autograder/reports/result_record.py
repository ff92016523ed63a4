"""The record that `grade --json` prints, and that results/<assignment>/<student>.json keeps."""

from typing import Any

from autograder.records.results import as_record
from autograder.rules.standing import Standing

from .wording import how_it_was_read, in_words


def result_record(standing: Standing) -> dict[str, Any]:
    attempt = standing.attempt
    return as_record(standing.result) | {
        "repairs": how_it_was_read(standing),
        "flags": [in_words(flag) for flag in standing.flags],
        "attempt": attempt.number if attempt else None,
        "digest": attempt.digest if attempt else None,
        "submitted_at": standing.submitted_at,
        "marked_late": bool(attempt and attempt.late),
        "identity": standing.identity,
        "share_lost": standing.share_lost,
        "total": standing.total,
        "waits": [{"kind": wait.kind, "text": in_words(wait)} for wait in standing.waits],
        "last_good": as_record(standing.last_good) if standing.last_good else None,
    }
