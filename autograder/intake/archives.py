"""Reads zip archives, refusing any that point outside themselves or pass the limits."""

import math
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO

from autograder.errors import Held
from autograder.limits import MEGABYTE

UTF8_FLAG, ENCRYPTED_FLAG = 0x800, 0x1
CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "node_modules"}
CLUTTER |= {"venv", "site-packages"}


def is_clutter(path: str) -> bool:
    return any(part in CLUTTER or part.startswith(".") for part in PurePosixPath(path).parts)


def is_zip(name: str, start: bytes) -> bool:
    # Background documents and .npz files are zips too, but hold no submission.
    suffix = PurePosixPath(name).suffix.lower()
    return suffix == ".zip" or (start.startswith(b"PK\x03\x04") and suffix in ("", ".ipynb"))


@contextmanager
def opened_zip(
    name: str,
    file: Path | IO[bytes],
    most_members: float,
    most_mb: float,
    largest_mb: float = math.inf,
) -> Iterator[tuple[zipfile.ZipFile, dict[zipfile.ZipInfo, str]]]:
    """Check the whole listing, and then yield the open archive and each member's path.

    Clutter is left out. A member above `largest_mb` does not count toward the size limit, so the
    caller must leave it unread.
    """
    try:
        with zipfile.ZipFile(file) as archive:
            files = [m for m in archive.infolist() if not m.filename.endswith(("/", "\\"))]
            members = [m for m in files if not _is_only_clutter(m.filename.replace("\\", "/"))]
            if len(members) > most_members:
                raise Held(f"{name} holds {len(members):,} files; the limit is {most_members:,}.")
            # zipfile stops at a member's declared size, so the sum cannot be understated.
            sizes = (m.file_size for m in members if m.file_size <= largest_mb * MEGABYTE)
            if sum(sizes) > most_mb * MEGABYTE:
                raise Held(f"{name} unpacks to more than the limit of {most_mb:g} MB.")
            yield archive, {member: _safe_path(name, member) for member in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        raise Held(f"{name} is cut off or damaged. Make or download the zip again.") from None


def zip_members(
    name: str, file: IO[bytes], most_members: float, most_mb: float
) -> dict[str, bytes]:
    with opened_zip(name, file, most_members, most_mb) as (archive, paths):
        return {path: archive.open(m).read(m.file_size + 1) for m, path in paths.items()}


def _is_only_clutter(path: str) -> bool:
    return is_clutter(path) and ".." not in path.split("/")  # which is refused, not passed over


def _safe_path(name: str, member: zipfile.ZipInfo) -> str:
    path = member.filename
    if not member.flag_bits & UTF8_FLAG:
        # Many tools write UTF-8 names without saying so; zipfile has then read them as cp437.
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    path = path.replace("\\", "/")
    if re.match(r"/|[A-Za-z]:/", path) or ".." in path.split("/"):
        raise Held(f"{name} was refused: its member {path} points outside the archive.")
    if stat.S_ISLNK(member.external_attr >> 16):
        raise Held(f"{name} was refused: its member {path} is a link, not a file.")
    if member.flag_bits & ENCRYPTED_FLAG:
        raise Held(f"{name} is protected by a password. Zip it again without one.")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile unpacks bzip2 and LZMA without bound, whatever size is declared.
        raise Held(f"{name} uses an unusual compression. Zip it again with the usual settings.")
    return str(PurePosixPath(path))


def member_names(path: Path) -> list[str]:
    """List as many names as can be had. A zip that is cut off still starts with its first name."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        with path.open("rb") as file:
            header = file.read(30)
            return [file.read(int.from_bytes(header[26:28], "little")).decode(errors="replace")]
