"""Lets our own code find a data file by its name, as a student's code does beside the notebook."""

import inspect
import shutil
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from os.path import normpath
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

from autograder.errors import CourseError
from autograder.student.library_names import codes_of

LONGEST_LIST = 1000  # of file names; a longer list is data, and is not searched


@dataclass(frozen=True)
class DataFiles:
    """These are the files that are handed out with one assignment, by their names."""

    course: Path | None = None
    folder: Path | None = None
    files: Mapping[str, Path] = field(default_factory=dict)

    def portable(self, argument: Any) -> Any:
        """Turn an absolute path in an argument into the one that a student would write."""
        if type(argument) in (list, tuple) and any(map(self._is_absolute, _names_in(argument))):
            return type(argument)(map(self.portable, argument))
        if type(argument) is dict and any(map(self._is_absolute, _names_in(argument))):
            return {key: self.portable(item) for key, item in argument.items()}
        if not (self.folder and isinstance(argument, str | PurePath)):
            return argument
        if not self._is_absolute(argument):
            return argument
        path = Path(argument).parent.resolve() / Path(argument).name
        if not path.is_relative_to(self.folder.resolve()):
            raise CourseError(
                f"students would not have the file `{path.name}`. Put it beside the notebook or, "
                "to keep it secret, pass its contents as an `io.BytesIO`"
            )
        name = path.relative_to(self.folder.resolve())
        return name.as_posix() if isinstance(argument, str) else name

    @contextmanager
    def at_hand(self, function: Any, arguments: Any) -> Iterator[None]:
        """Work beside the files that the arguments or the function's code name, if any.

        They are copies, so that neither a reference nor a mutant of it can spoil the source.
        """
        written = [code.co_consts for code in codes_of(function)]
        written.append(getattr(inspect.unwrap(function), "__defaults__", None) or ())
        names = {PurePath(normpath(n)).as_posix() for n in _names_in([arguments, written]) if n}
        needed = [f for f in self.files if names & {f, *map(str, PurePath(f).parents)}]
        if not needed:
            yield
            return
        with TemporaryDirectory() as folder, chdir(folder):
            for name in needed:
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.files[name], name)
            yield

    def _is_absolute(self, name: str | PurePath) -> bool:
        """Tell whether this names a file of this machine, and is not only text that looks so."""
        if not (self.course and PurePath(name).is_absolute()):
            return False
        is_in_course = any(map(PurePath(name).is_relative_to, (self.course, self.course.resolve())))
        return is_in_course or (isinstance(name, PurePath) and Path(name).is_file())


BEING_LOADED: ContextVar[DataFiles] = ContextVar("data files", default=DataFiles())  # noqa: B039


def _names_in(value: Any) -> Iterator[str | PurePath]:
    if isinstance(value, str | PurePath):
        yield value
    elif type(value) in (list, tuple, dict) and len(value) <= LONGEST_LIST:
        for item in value.values() if type(value) is dict else value:
            yield from _names_in(item)
