"""Reads zip archives, refusing any that point outside themselves or pass the limits."""

import re
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import IO

from autograder.errors import Held
from autograder.limits import MEGABYTE

UTF8_FLAG, ENCRYPTED_FLAG = 0x800, 0x1
CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "venv", "node_modules"}


def is_clutter(path: str) -> bool:
    return any(part in CLUTTER or part.startswith(".") for part in PurePosixPath(path).parts)


def is_zip(name: str, start: bytes) -> bool:
    # Office documents and .npz files are zips too, but hold no submission.
    suffix = PurePosixPath(name).suffix.lower()
    return suffix == ".zip" or (start.startswith(b"PK\x03\x04") and suffix in ("", ".ipynb"))


def zip_members(
    name: str, file: Path | IO[bytes], most_members: float, most_mb: float
) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content. The whole listing is checked before the first is read."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = [m for m in archive.infolist() if not m.filename.endswith(("/", "\\"))]
            if len(members) > most_members:
                raise Held(f"{name} holds {len(members):,} files; the limit is {most_members:,}.")
            # zipfile stops at a member's declared size, so the sum cannot be understated.
            if sum(member.file_size for member in members) > most_mb * MEGABYTE:
                raise Held(f"{name} unpacks to more than the limit of {most_mb:g} MB.")
            paths = [_safe_path(name, member) for member in members]
            for path, member in zip(paths, members, strict=True):
                if not is_clutter(path):
                    with archive.open(member) as content:
                        yield path, content.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        raise Held(f"{name} is cut off or damaged. Make or download the zip again.") from None


def _safe_path(name: str, member: zipfile.ZipInfo) -> str:
    path = member.filename
    if not member.flag_bits & UTF8_FLAG:
        # Many tools write UTF-8 names without saying so; zipfile has then read them as cp437.
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    path = path.replace("\\", "/")
    if re.match(r"/|[A-Za-z]:/", path) or ".." in path.split("/"):
        raise Held(f"{name} was refused: its member {path} points outside the archive.")
    if stat.S_ISLNK(member.external_attr >> 16) and not is_clutter(path):
        raise Held(f"{name} was refused: its member {path} is a link, not a file.")
    if member.flag_bits & ENCRYPTED_FLAG:
        raise Held(f"{name} is protected by a password. Zip it again without one.")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile unpacks bzip2 and LZMA without bound, whatever size is declared.
        raise Held(f"{name} uses an unusual compression. Zip it again with the usual settings.")
    return str(PurePosixPath(path))


def member_names(path: Path) -> list[str]:
    """As many as can be had: a zip that is cut off still starts with its first member's name."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        with path.open("rb") as file:
            header = file.read(30)
            return [file.read(int.from_bytes(header[26:28], "little")).decode(errors="replace")]
