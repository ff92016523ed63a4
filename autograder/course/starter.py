"""Makes a new course folder from the course that ships with this package."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.errors import CourseError
from autograder.exercises.challenge import SEALED_KEY

from .settings import CONFIG, KIT

GITIGNORE = """\
__pycache__/
.ipynb_checkpoints/
/release/

# Students' work and marks
/attempts/
/autograded/
/backups/
/exports/
/feedback/
/gradebook.db*
/published/
/reports/
/results/
/roster.csv
/service/
/submitted/
"""


def starter_folder() -> Path:
    packaged = KIT.parent / "starter"
    return packaged if packaged.exists() else KIT.parents[1]  # a checkout, installed in place


def make_course(folder: Path) -> None:
    starter = starter_folder()
    with new_folder(folder):
        for name in ("source", "solutions"):
            copy_material(starter / name, folder / name)
        shutil.copyfile(starter / CONFIG, folder / CONFIG)
        (folder / ".gitignore").write_text(GITIGNORE)


@contextmanager
def new_folder(folder: Path) -> Iterator[None]:
    """Make a folder to fill. If that fails, it is left empty, so that a second try can use it."""
    require_empty(folder)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        for path in folder.iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        raise


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} already exists and is not empty. Choose a new folder.")


def copy_material(original: Path, copy: Path) -> None:
    """Copy a folder of assignments or of solutions. Each course makes its own sealed keys."""
    clutter = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints", SEALED_KEY)
    shutil.copytree(original, copy, ignore=clutter, copy_function=shutil.copyfile)
