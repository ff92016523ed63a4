"""Loads an assignment's generators of own numbers: the source's, and those of earlier releases."""

from pathlib import Path
from types import ModuleType

from autograder.course.generators import (
    FIRST,
    earlier_generators,
    generator_digest,
    generator_file,
)
from autograder.course.settings import Course
from autograder.exercises.assignment import Generator, Generators


def load_generators(course: Course, assignment: str) -> Generators:
    """Call this inside `importing_from`, since a generator may import the lesson's helpers."""
    file = generator_file(assignment)
    source = course.folder("source") / assignment / file
    current = None
    if source.is_file():
        content = source.read_bytes()
        current = Generator(generator_digest(content), file, content)
    first, earlier = current, {}
    for name, path in earlier_generators(course, assignment).items():
        content = path.read_bytes()
        generator = Generator(generator_digest(content), file, content, _run(content, name, file))
        earlier[generator.digest] = generator
        if Path(name).name == FIRST:
            first = generator
    return Generators(current, first, earlier)


def _run(content: bytes, where: str, file: str) -> ModuleType | None:
    module = ModuleType(Path(file).stem)
    try:
        exec(compile(content, where, "exec"), vars(module))
    except Exception:
        return None  # this holds the notebooks that were made with it, and no others
    return module
