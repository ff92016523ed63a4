"""Lists the files that it takes to grade one assignment, and those of the engine."""

import ast
import os
import re
from collections.abc import Iterator
from importlib.util import resolve_name
from itertools import accumulate
from pathlib import Path

from autograder.notebook.statements import parse

from .generators import earlier_generators
from .sealed_key import ensure_sealed_key
from .settings import KIT, Course

IMPORTS_BY_NAME = re.compile(r"\b(importlib|__import__|runpy|sys\.path)\b")


def assignment_files(course: Course, assignment: str) -> dict[str, Path]:
    """Return the files by where each stands in a course folder."""
    ensure_sealed_key(course, assignment)  # or each copy would make one of its own
    source = course.folder("source")
    shared = [p for p in source.iterdir() if p.is_file() and not p.name.startswith(".")]
    own = shared + _files(source / assignment)
    others = [*solutions_used(course, assignment), *course.root.glob("autotests.yml")]
    files = {f"source/{path.relative_to(source).as_posix()}": path for path in own}
    files |= {path.relative_to(course.root).as_posix(): path for path in others}
    return files | earlier_generators(course, assignment)


def declaring_files(course: Course, assignment: str) -> list[Path]:
    """Return the files of `solutions` that may declare an exercise of the assignment."""
    paths = sorted((course.root / "solutions" / assignment).glob("*.py"))
    return [p for p in paths if p.stem != "__init__" and b"exercise(" in p.read_bytes()]


def engine_files() -> dict[str, Path]:
    package = KIT.parent
    ours = [path for path in _files(package) if not path.is_relative_to(package / "starter")]
    return {path.relative_to(package.parent).as_posix(): path for path in ours}


def solutions_used(course: Course, assignment: str) -> list[Path]:
    """Return the declarations, all that they and the hidden cells import, and their data.

    A file left out by mistake would leave marks out of date, so in doubt a file is taken.
    """
    files = {p.relative_to(course.root): p for p in _files(course.root / "solutions")}
    modules = {_module_name(place): place for place in files if place.suffix == ".py"}
    cells = [cell["source"] for cell in course.cells(assignment) if "solutions" in cell["source"]]
    # An exercise that has no cells yet is taken too, so that a copy refuses what the course does.
    declaring = [path.relative_to(course.root) for path in declaring_files(course, assignment)]
    code = [(text, "") for text in cells]
    code += [(f"import {_module_name(place)}", "") for place in declaring]
    used = set[Path]()
    for text, package in code:  # the list grows as modules turn up
        if IMPORTS_BY_NAME.search(text):
            return list(files.values())
        for name in _imported(text, package):
            if (place := modules.get(name)) and place not in used:
                used.add(place)
                code.append(
                    (files[place].read_text("utf-8", "replace"), _module_name(place.parent))
                )
    strings = set(re.findall(r"""(?<=["'/])[\w-]+(?=["'/.])""", "".join(t for t, _ in code)))
    packages = {place.parts[1] for place in modules.values() if len(place.parts) > 2}
    # Data belongs to another assignment if it lies in its package, or is named after it.
    foreign = (packages | set(course.assignments)) - {p.parts[1] for p in used} - strings
    data = {
        place
        for place in files
        if place.suffix != ".py" and Path(place.parts[1]).stem not in foreign - {assignment}
    }
    return [files[place] for place in used | data] if code else []


def _imported(code: str, package: str) -> Iterator[str]:
    """Yield every name that may be a module which the code imports, with the packages above it."""
    waiting: list[ast.AST] = [parse(code) or ast.Pass()]
    depth = len(package.split(".")) if package else 0
    for node in waiting:
        waiting += [
            child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)
        ]
        start = ""
        if isinstance(node, ast.ImportFrom) and node.level <= depth:
            start = resolve_name("." * node.level + (node.module or ""), package) + "."
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                yield from accumulate((start + alias.name).split("."), "{}.{}".format)


def _module_name(place: Path) -> str:
    return ".".join(place.with_suffix("").parts).removesuffix(".__init__")


def _files(folder: Path) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if name not in ("__pycache__", ".ipynb_checkpoints")]
        found += [Path(parent, name) for name in names if name != ".DS_Store"]
    return [path for path in found if path.is_file()]
