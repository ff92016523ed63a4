"""Writes the first cell of a one-file notebook, and tells it from a student's code.

Students hand in notebooks of older releases. So if you reword a line of `CELL`, keep the old
line in `OUR_LINES`.
"""

import base64
import re
import textwrap
from itertools import groupby

SCRIPT = ".set_up.py"  # the packed file that does the unpacking
# The files take one line, so the cell stays short in an editor that does not collapse it.
CELL = """\
# @title Set-up: run this cell first
_packed_assignment = "{packed}"

# The long line above is a zip of this notebook's helpers and data. This cell unpacks it,
# and installs any library that is missing. It is safe to run again.
# Write your own code in other cells.


def _set_up_assignment(folder):
    import base64, io, zipfile

    packed = zipfile.ZipFile(io.BytesIO(base64.b64decode(_packed_assignment)))
    exec(packed.read(".set_up.py"), dict(packed=packed, folder=folder))


_set_up_assignment("{folder}")"""
OUR_LINES = {line.lstrip("# ") for line in CELL.split("\n")} - {""}
OUR_IMPORT = "import base64, io, zipfile"

PACKED = re.compile(r"""_packed_assignment *= *["']([^"'\n]*)["']?""")
BROKEN_OFF = re.compile(r"""^[A-Za-z0-9+/=]{200,}+["']?$""", re.MULTILINE)
CALL = re.compile(r"""_set_up_assignment\(["']([^"'\n]{1,300})["']\)""")
INDENTED = re.compile(r"\A(?:(?:[ \t].*)?\n)+")
TITLE = "@title Set-up: run this cell first"  # Colab may add options to this line


def set_up_text(archive: bytes, folder: str) -> str:
    return CELL.format(packed=base64.b64encode(archive).decode(), folder=folder)


def is_set_up(text: str) -> bool:
    """Tell whether the text is the set-up cell, or a piece of it if the cell has been split."""
    return any(sign in text for sign in ("_packed_assignment", "_set_up_assignment", TITLE))


def packed_in(text: str) -> bytes | None:
    found = PACKED.search(text)
    return base64.b64decode(found[1]) if found else None


def folder_in(text: str) -> str | None:
    found = CALL.search(text)
    return found[1] if found else None


def without_files(text: str) -> str:
    return BROKEN_OFF.sub("", PACKED.sub('_packed_assignment = ""', text))


def added_to(text: str) -> str:
    """Return what a student wrote into the cell, with every line of ours taken out."""
    lines = [_own_part(line) for line in text.replace("\r\n", "\n").split("\n")]
    runs = [
        "".join(f"{line}\n" for line in run)
        for is_ours, run in groupby(lines, key=lambda line: line is None)
        if not is_ours
    ]
    # Lines that stood inside our function would otherwise be left indented.
    own = [INDENTED.sub(lambda found: textwrap.dedent(found[0]), run) for run in runs]
    return "\n".join(run.strip("\n") for run in own if run.strip("# \t\n"))


def _own_part(line: str) -> str | None:
    bare = line.lstrip("# \t").rstrip().replace("'.set_up.py'", '".set_up.py"')
    if (bare in OUR_LINES and line != OUR_IMPORT) or bare.startswith(TITLE):
        return None
    if ours := PACKED.match(bare) or CALL.match(bare):
        return bare[ours.end() :].lstrip("; ") or None
    return line
