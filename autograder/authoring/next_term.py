"""Makes next term's course: the assignments, rubrics and rules, with no students and no dates."""

import secrets
import shutil
from pathlib import Path
from typing import Any

from autograder.course.config_edit import change_settings
from autograder.course.settings import CONFIG, STEPS, Course
from autograder.course.starter import GITIGNORE, copy_material, new_folder
from autograder.errors import CourseError
from autograder.gradebook.connection import has_todays_format
from autograder.gradebook.journal import By
from autograder.gradebook.rubric import carry_rubrics
from autograder.records.roster import ROSTER
from autograder.records.term_rules import rules_in_force, set_rules

OF_ONE_TERM = ["Policy.deadlines", "Policy.extensions"]
OF_ONE_TERM += ["CourseDirectory.db_assignments", "CourseDirectory.db_students"]
BY_ASSIGNMENT = ("Policy.weights", "Release.omit")
# Only these are copied, since any other file, such as a download, may be about students.
BESIDE_THE_CONFIG = ("*.py", "autotests.yml", "requirements.txt", ".gitignore")
STORED = ("attempts", "backups", "exports", "published", "reports", "results", "service")


def make_next_term(last_folder: Path, folder: Path) -> list[str]:
    """Make the course, and name what else lies in the last one that we know nothing about."""
    last = Course.at(last_folder)
    material = last.folder("source"), last.root / "solutions"
    if any(folder.resolve().is_relative_to(each.resolve()) for each in material):
        raise CourseError(f"{folder} lies among the files to copy. Choose a folder elsewhere.")
    with new_folder(folder):
        (folder / ".gitignore").write_text(GITIGNORE)
        (folder / CONFIG).write_text("c = get_config()\n")
        for pattern in BESIDE_THE_CONFIG:
            for path in [*last.root.glob(pattern), *last_folder.glob(pattern)]:
                shutil.copyfile(path, folder / path.name)
        changes = _changes_to_the_config(last, folder)
        change_settings(folder, changes)
        moved = "CourseDirectory.source_directory" in changes
        source = "source" if moved else last.folder("source").relative_to(last.root)
        copy_material(last.folder("source"), folder / source)
        if (last.root / "solutions").is_dir():
            copy_material(last.root / "solutions", folder / "solutions")
        course = Course.at(folder)
        carry_rubrics(last, course)
        if rules := _rules_of_the_desk(last):
            set_rules(course, rules, By("autograder init", "Carried over from last term."))
    return _unknown_in(last, folder)


def _changes_to_the_config(last: Course, folder: Path) -> dict[str, Any]:
    changes: dict[str, Any] = dict.fromkeys(OF_ONE_TERM)
    # A place that is not relative to the course would be shared with last term's students.
    changes |= dict.fromkeys(["CourseDirectory.root", "CourseDirectory.db_url"])
    for name, place in last.config.CourseDirectory.items():
        if name.endswith("_directory") and (Path(place).is_absolute() or ".." in Path(place).parts):
            changes[f"CourseDirectory.{name}"] = None
    for setting in BY_ASSIGNMENT:
        section, name = setting.split(".")
        given = last.config[section].get(name)
        if isinstance(given, dict) and (kept := _for_todays_assignments(last, given)) != given:
            changes[setting] = kept
    # Folders' names recur, and last term's answers would fit own numbers with the same seed.
    changes["Release.term"] = f"{folder.resolve().name}-{secrets.token_hex(3)}"
    return changes


def _rules_of_the_desk(last: Course) -> dict[str, Any]:
    if not has_todays_format(last):  # an earlier release kept its rules only in the config
        return {}
    rules = {
        name: rule.value
        for name, rule in rules_in_force(last).items()
        if rule.is_from_desk and f"Policy.{name}" not in OF_ONE_TERM
    }
    if rules.get("weights"):
        rules["weights"] = _for_todays_assignments(last, rules["weights"])
    return rules


def _for_todays_assignments(last: Course, values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name in last.assignments}


def _unknown_in(last: Course, folder: Path) -> list[str]:
    ours: set[Path | None] = {last.folder(step) for step in (*STEPS, *STORED)}
    ours |= {last.db_file, last.root / ROSTER, last.root / "__pycache__", folder.resolve()}
    return sorted(
        path.name
        for path in last.root.iterdir()
        if path not in ours and not path.name.startswith(".") and not (folder / path.name).exists()
    )
