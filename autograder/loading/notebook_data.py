"""Runs the instructor's own cells, to learn the values that stand above each declared cell.

They run once as they are, and a few more times with the data disturbed where it first appears.
All that is made from the data then follows, so each world is consistent.
"""

import io
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager, redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.errors import CourseError
from autograder.exercises.cells.results import parameters_of
from autograder.exercises.cells.script_cell import ScriptCell
from autograder.exercises.cells.students_cell import Maker, Position
from autograder.exercises.cells.worlds import World, chance_from, disturbed
from autograder.exercises.parts import Part
from autograder.exercises.typed import Typed
from autograder.notebook.cell_fields import tags_of, text_of
from autograder.notebook.handout import SKIP_TAG, Role, role_of
from autograder.notebook.tracing import Traced, traced
from autograder.sandbox import to_child
from autograder.sandbox.scripts import chance_now, with_chance
from autograder.student.probes import copy_of

STRENGTHS = (0.1, 0.3, 0.5)  # of the disturbance, in each of the other worlds
# The provided cells may build their data with these, but so may a student who types a result in.
BUILDERS = {"array", "asarray", "DataFrame", "Series", "list", "dict", "range", "arange", "nan"}
BUILDERS |= {"tensor", "float32"}
UNSEEDED = 271828  # so that code without a seed does not pass for code with the seed 0


class Run:
    """This is one run of the notebook. With a `strength`, its data is disturbed."""

    def __init__(self, strength: float) -> None:
        self.strength, self.rng = strength, np.random.default_rng(int(100 * strength))
        self.names: dict[str, Any] = {"__name__": "__main__"}
        self.chance = chance_from(0)  # as in a child
        self.moved: set[str] = set()
        self.sources: set[str] = set()
        self.errors: list[str] = []

    def execute(self, statement: Traced) -> None:
        had_torch = "torch" in sys.modules
        with with_chance(self.chance):
            try:
                exec(statement.source, self.names)
            except Exception as error:
                self.errors.append(f"`{statement.source[:80]}` fails: {error!r}")
            self.chance = chance_now()
            if not had_torch:  # its generator starts from the clock
                self.chance = *self.chance[:2], None
        if self.disturb(statement.binds, statement.reads) and not statement.is_import:
            words = statement.words - BUILDERS
            self.sources |= {w for w in words if not isinstance(self.names.get(w), ModuleType)}

    def disturb(self, bound: Sequence[str] | frozenset[str], read: Any) -> bool:
        """Disturb the data that has just appeared, and tell whether there was any."""
        if self.moved.intersection(read):
            self.moved.update(bound)
            return False
        self.moved.difference_update(bound)
        for name in sorted(self.names.keys() & bound) if self.strength else []:
            with suppress(TypeError, ValueError):  # a kind of column that takes no other values
                other = disturbed(self.names[name], self.strength, self.rng)
                if other is not self.names[name]:
                    self.names[name] = other
                    self.moved.add(name)
        return bool(self.moved.intersection(bound))

    def world(self, names: Sequence[str]) -> World:
        is_unseeded = repr(self.chance[:2]) == repr(chance_from(0)[:2])
        values = {name: self.names[name] for name in names if name in self.names}
        return World(
            values, (*chance_from(UNSEEDED)[:2], self.chance[2]) if is_unseeded else self.chance
        )


class NotebookData:
    """Give this each cell of a notebook in turn. Nothing runs until a declared cell needs it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._runs = [Run(strength) for strength in (0, *STRENGTHS)]
        self._waiting: list[tuple[int, Traced]] = []
        self._given_at: dict[str, int] = {}
        self._declared: dict[str, None] = {}
        self._typed: dict[str, tuple[int, Typed]] = {}  # each with the place of its check
        self._makers: dict[str, Maker] = {}
        self._last_check = -1
        self._refused: set[str] = set()  # what a refused cell was to leave, and all made from that

    def add(self, place: int, cell: Mapping[str, Any]) -> None:
        """Add a cell that is no declared cell. An answer runs as its model does."""
        role = role_of(cell)
        is_skipped = {"show", SKIP_TAG} & set(tags_of(cell))
        if role == Role.CHECK:
            self._last_check = place
        elif role in (Role.PROVIDED, Role.FREE, Role.ANSWER) and not is_skipped:
            given_at = place if role != Role.ANSWER else -1
            self._waiting += [(given_at, each) for each in traced(text_of(cell))]

    def add_typed(self, parts: Sequence[Part], check: int) -> None:
        """Let a later cell name any typed answer among these parts as a parameter."""
        self._typed |= {part.label: (check, part) for part in parts if isinstance(part, Typed)}

    def settle(self, part: ScriptCell, check: int) -> bool:
        """Give a declared cell its worlds, and add what it leaves. `check` is its check's place.

        Return False if it needs what a refused cell was to leave, since that fault is reported.
        """
        with quietly_in(self._folder):
            self._catch_up()
            can_run = self._refused.isdisjoint([*parameters_of(part.reference), *part.held_out])
            self._refused.update(part.names)  # until it has proved sound
            if not can_run:
                return False
            own = self._runs[0]
            given = {n: p for n, p in self._given_at.items() if _is_value(own.names.get(n, ...))}
            # Only those that it names: a student may have computed another from the data.
            named = set(parameters_of(part.reference)) & own.names.keys() - given.keys()
            typed = {name: self._typed[name][1] for name in sorted(named & self._typed.keys())}
            given |= {name: self._typed[name][0] for name in typed}
            for name in parameters_of(part.reference):
                if name not in given:
                    problem = f"`{name}` is no variable of a provided or a declared cell above it"
                    raise CourseError("\n".join([problem, *own.errors[:1]]))
            sources = {word for run in self._runs for word in run.sources}
            data = {name for run in self._runs for name in run.moved}
            declared = [*self._declared, *typed]
            makers = {name: self._makers[name] for name in self._declared}
            position = Position(
                self._last_check, check, given, declared, sources, data, typed, makers
            )
            left = part.settle(position, [run.world(list(given)) for run in self._runs])
        self._runs = [run for run, values in zip(self._runs, left, strict=True) if values]
        for run, values in zip(self._runs, filter(None, left), strict=True):
            run.names.update(values)
            run.disturb(part.names, parameters_of(part.reference))
        self._given_at |= dict.fromkeys(part.names, check)
        self._declared |= dict.fromkeys(part.names)
        self._makers |= dict.fromkeys(part.names, Maker(part.title, parameters_of(part.reference)))
        self._refused.difference_update(part.names)
        return True

    def _catch_up(self) -> None:
        for place, statement in self._waiting:
            for run in self._runs:
                # An earlier world holds the same object, and must keep it as it was.
                for name in (statement.changes | statement.calls_on) & self._given_at.keys():
                    if _is_value(run.names.get(name, ...)):
                        run.names[name] = copy_of(run.names[name])
                run.execute(statement)
            if self._refused.isdisjoint(statement.reads):
                self._refused -= statement.binds
            else:
                self._refused |= statement.binds | statement.changes
            for name in statement.binds:
                self._declared.pop(name, None)
                self._given_at.pop(name, None)
                if place >= 0:
                    self._given_at[name] = place
        self._waiting = []


def _is_value(value: Any) -> bool:
    """Tell whether a world can hold this. A child has the notebook's own code already."""
    if value is ... or isinstance(value, ModuleType | FunctionType | type):
        return False
    if type(value).__module__.startswith(("autograder.", "matplotlib.", "_io")):
        return False
    try:
        to_child.pack(value, lambda _: None)
    except Exception:
        return False
    return True


@contextmanager
def quietly_in(folder: Path) -> Iterator[None]:
    """Work among links to the folder's files, so that no file that a cell writes is released."""
    paths = list(folder.resolve().iterdir())
    with TemporaryDirectory() as scratch, chdir(scratch):
        for path in paths:
            Path(path.name).symlink_to(path)
        with suppress(ImportError):
            import matplotlib

            matplotlib.use("agg")  # or a plot would open a window, and wait
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            yield
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
