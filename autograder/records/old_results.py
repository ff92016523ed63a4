"""Reads a result of format 1 or 2, which mixed the judge's words with those of the rules."""

import re
from typing import Any

REMARK = re.compile(r"Of \d+ attempts, .* counts number \d+\.")
IS_BLANK = "is blank, but the student added text elsewhere that may answer it."
FLAGS_OF_THE_RULES = (
    "The attempts' times could not all be read",
    "Another attempt has more checked points",
    "The attempt that counts is the untouched handout",
    "A classmate used the same key",
    "By the roster, this is not the student's key",
)


def as_format_3(record: dict[str, Any]) -> dict[str, Any]:
    flags = record["flags"]
    return record | {
        # Format 1 had no `settled`, and left out the fingerprint instead.
        "settled": record.get("settled", bool(record.get("fingerprint"))),
        "repairs": [line for line in record["repairs"] if not REMARK.fullmatch(line)],
        "flags": [f for f in flags if not (f.startswith(FLAGS_OF_THE_RULES) or IS_BLANK in f)],
        "written": [
            # Format 1 said this only in a flag.
            {"may_be_elsewhere": f"`{answer['id']}` {IS_BLANK}" in flags} | answer
            for answer in record["written"]
        ],
    }
