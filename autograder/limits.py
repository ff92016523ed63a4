"""Limits on a submission, all far above real use. Set them as `c.Limits.<name>`."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

MEGABYTE = 1024 * 1024
Amount = Annotated[float, Interval(gt=0, lt=1e9), "a number above zero"]


@dataclass(frozen=True)
class Limits:
    notebook_mb: Amount = 50
    cells: Amount = 2000
    cell_characters: Amount = 200_000
    nesting: Amount = 100
    submission_mb: Amount = 200
    submission_files: Amount = 2000
    archive_mb: Amount = 4000
    archive_members: Amount = 100_000
    exercise_seconds: Amount = 20
    submission_seconds: Amount = 300
    memory_mb: Amount = 1024
    processes: Amount = 16
    disk_mb: Amount = 256
    output_kb: Amount = 256
