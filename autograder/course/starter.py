"""Makes a new course folder from the course that ships with this package."""

import shutil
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
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} already exists and is not empty. Choose a new folder.")
    starter = starter_folder()
    for name in ("source", "solutions"):
        clutter = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints", SEALED_KEY)
        shutil.copytree(
            starter / name, folder / name, ignore=clutter, copy_function=shutil.copyfile
        )
    shutil.copyfile(starter / CONFIG, folder / CONFIG)
    (folder / ".gitignore").write_text(GITIGNORE)
