"""Make a student's cell a function: find the statements behind its variables, and run them."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from autograder.exercises.parts import Part
from autograder.notebook.tracing import Placed, behind, traced
from autograder.sandbox.outcomes import Raised, Stopped
from autograder.sandbox.scripts import Line, Reading
from autograder.sandbox.session import Session
from autograder.student.cell_rules import MadeBy
from autograder.student.without import MISTAKES, Without

from .results import Results
from .worlds import World

DRAWS_ROWS = re.compile(r"(?i)stratif|\.(sample|shuffle|permutation|choice)\(")


@dataclass(frozen=True)
class Maker:
    """This is a declared cell, as the cells below it know it."""

    title: str
    parameters: Sequence[str]


@dataclass(frozen=True)
class Position:
    """This says where a cell stands. A place is the number of a cell in the handout."""

    begins: int  # the place of the check cell before it
    ends: int  # the place of its own
    given_at: Mapping[str, int]  # where each variable above it gets its value
    declared: Collection[str]  # those of them that a student has to make
    data_sources: Collection[str]  # the names by which the provided cells get their data
    data: Collection[str]  # the variables above it that differ between worlds
    typed: Mapping[str, Part]  # the typed answers among its parameters
    makers: Mapping[str, Maker]  # the declared cell behind each variable above it


@dataclass(frozen=True)
class Script:
    """This holds the statements behind some variables, and the names that they need."""

    lines: tuple[Line, ...]
    reads: frozenset[str]

    @property
    def may_split_by_class(self) -> bool:
        return any(DRAWS_ROWS.search(line.source) for line in self.lines)


@dataclass(frozen=True)
class Rerun:
    results: Results  # `...` for a variable that was not left
    failed: str  # the error of the first statement that did


class StudentsCell:
    def __init__(self, session: Session, readings: Sequence[Reading], position: Position) -> None:
        self.session, self.readings, self.position = session, readings, position
        self.names = {reading.name for reading in readings}
        self.statements: list[Placed] = []
        self.is_replaced = False  # whether a provided cell has since given these names its values
        for code in session.history:
            found = [Placed(each, code.place, code.is_students) for each in traced(code.source)]
            is_later = not code.is_students and code.place > position.ends
            if is_later and any(each.statement.binds & self.names for each in found):
                self.is_replaced = True
                break
            self.statements += found
        self.given_at: dict[str, float] = dict(position.given_at)
        for name in position.declared:
            # An earlier exercise may have been answered in a cell that was added below its check.
            makers = (s for s in self.statements if s.is_students and name in s.statement.binds)
            first = next(makers, None)
            if first and first.place % 1 and name in self.given_at and name not in self.names:
                self.given_at[name] = max(self.given_at[name], first.place)
        self._reruns: dict[tuple[World, Script], Rerun] = {}
        self._too_slow: set[Script] = set()  # each further try would use up the notebook's time

    def as_left(self) -> Results:
        """Read the variables as they stand in the notebook."""
        names = [reading.name for reading in self.readings]
        if self.is_replaced:
            return dict.fromkeys(names, ...)
        values = self.read(self.readings)
        return {n: v if self.makes(n) else ... for n, v in zip(names, values, strict=True)}

    def read(self, readings: Sequence[Reading]) -> list[Any]:
        # In a step of its own, since a run in another world may have ended the child.
        return self.session.step(partial(self.session.read_variables, readings))

    def makes(self, name: str) -> bool:
        return bool(behind([name], self.statements, self.given_at)[0])

    def reads(self, name: str) -> set[str]:
        return behind([name], self.statements, self.given_at)[1]

    def overwrites(self, name: str) -> bool:
        """Tell whether this exercise has put something else in a variable from above."""
        since = max(self.position.begins, self.given_at[name])
        return any(s.place > since and name in s.statement.writes for s in self.statements)

    def loaders(self, name: str) -> set[str]:
        """Name the provided things through which the variable may get data that no world holds."""
        found, read = behind([name], self.statements, self.given_at)
        outside = read - self.given_at.keys() - _made_by(found)
        provided = [
            each
            for each in self.statements
            if not (each.is_students or each.statement.is_import or each.statement.is_definition)
        ]
        return {*self.position.data_sources, *(outside & _made_by(provided))}

    def broken_rule(self, rule: Without) -> Raised | None:
        """Check the cell as its self-check does, and return the complaint if there is one."""
        if not rule or self.is_replaced:
            return None
        cells = [code.source for code in self.session.history if code.is_students]
        probe = MadeBy(rule=rule, names=sorted(self.names), given=sorted(self.position.given_at))
        with suppress(Raised, Stopped):
            # The probe calls nothing, so any name will do that every notebook has.
            (result,) = self.session.rerun(
                partial(self.session.call_each, "In", [([cells], probe)])
            )
            if isinstance(result, Raised) and result.kind.removeprefix("Wrong:") in MISTAKES:
                return result
        return None

    def script(self, names: Collection[str], afresh: bool = False) -> Script:
        """Find the statements behind these variables.

        What the student has done to those from above since they were given is among them, unless
        `afresh`.
        """
        given_at = self.given_at
        if afresh:
            given_at = {n: max(place, self.position.begins) for n, place in given_at.items()}
        return self.script_among(self.statements, names, given_at)

    def script_among(
        self, statements: Sequence[Placed], names: Collection[str], given_at: Mapping[str, float]
    ) -> Script:
        found, read = behind(names, statements, given_at)
        read |= self.names | {n for each in self.readings for n in each.rows + each.raw_rows}
        given = read & given_at.keys()
        return Script(tuple(_line(each, given, given_at) for each in found), frozenset(read))

    def run_in(self, world: World, name: str, afresh: bool = False) -> Rerun:
        """Run the statements behind one variable, unless they have run in this world before."""
        script, whole = self.script([name], afresh), self.script(self.names, afresh)
        # A run of the whole cell serves each variable whose statements it begins with.
        if whole.lines[: len(script.lines)] == script.lines:
            rerun = self._run_once(whole, world)
            if not rerun.failed:
                return rerun
        return self._run_once(script, world)

    def _run_once(self, script: Script, world: World) -> Rerun:
        if (world, script) not in self._reruns:
            self._reruns[world, script] = self.run(script, world)
        return self._reruns[world, script]

    def run(self, script: Script, world: World, readings: Sequence[Reading] = ()) -> Rerun:
        """Run the statements with the world's values for the variables from above.

        The cell's own variables are read, unless `readings` names others.
        """
        readings = readings or self.readings
        given = {name: value for name, value in world.values.items() if name in script.reads}
        lines = [replace(line, undone=line.undone.intersection(given)) for line in script.lines]
        details = lines, given, world.chance, readings, self.position.ends
        values: list[Any] = [...] * len(readings)
        failed = "It was stopped."
        if script not in self._too_slow:
            try:
                values, failed = self.session.rerun(partial(self.session.run_script, *details))
            except Raised:
                pass
            except Stopped as stopped:
                if stopped.timeout:
                    self._too_slow.add(script)
        return Rerun({r.name: v for r, v in zip(readings, values, strict=True)}, failed)


def _made_by(statements: Sequence[Placed]) -> set[str]:
    return {name for each in statements for name in each.statement.binds}


def _line(placed: Placed, given: Collection[str], given_at: Mapping[str, float]) -> Line:
    statement = placed.statement
    touched = (statement.binds | statement.changes) & set(given)
    undone = frozenset(name for name in touched if placed.place <= given_at[name])
    return Line(statement.source, statement.binds, undone)
