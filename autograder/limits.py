"""Limits on a submission, all far above real use. Set them as `c.Limits.<name>`."""

from dataclasses import dataclass

MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    notebook_mb: float = 50
    cells: int = 2000
    cell_characters: int = 200_000
    nesting: int = 100
    submission_mb: float = 200
    submission_files: int = 2000
    archive_mb: float = 4000
    archive_members: int = 100_000
    exercise_seconds: float = 20
    submission_seconds: float = 300
    memory_mb: float = 1024
    processes: int = 16
    disk_mb: float = 256
    output_kb: float = 256
