"""Runs the cells of one notebook in the sandbox, and remembers what came of each."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from autograder.errors import Held
from autograder.intake.align import Aligned, Step
from autograder.notebook.handout import Role
from autograder.notebook.key_cells import key_line, term_line
from autograder.notebook.statements import bound_by, read_from_outside, statements
from autograder.sandbox.session import Code, Ran, Session
from autograder.student.key import STUDENT

from .dependencies import Dependencies
from .follower import Follower
from .salvage import salvage

MOST_STOPPED = 25  # cells; after each, a new child has to replay the notebook
STUB_ABOVE_ANSWER = re.compile(
    r"^([ \t]+)raise NotImplementedError\(\)(?=[ \t]*\n(?:[ \t]*(?:#.*)?\n)*\1[^\s#])", re.MULTILINE
)
NOTHING = Code("")  # stands for code that was stopped, which no other child should repeat
UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")


@dataclass(frozen=True, eq=False)
class Executed:
    step: Step
    code: Code
    ran: Ran
    salvaged: Sequence[Code] = ()  # what was run in its place, after it was stopped


class NotebookRun:
    """`as_written` turns a cell into what is run: see `forgivingly` and `as_in_a_kernel`."""

    def __init__(
        self, notebook: Aligned, session: Session, as_written: Callable[[Step], Code]
    ) -> None:
        self.notebook, self.session, self._as_written = notebook, session, as_written
        self.dependencies = Dependencies()
        self.executed: list[Executed] = []
        self._places = _places(notebook)
        self._script: list[Code] = []
        self.marking = Follower(session.beside(), self._script)  # which alone marks hidden tests
        self.twins = Follower(session.beside(), self._script)
        self.after_each_cell: list[Callable[[Executed], None]] = []  # also after a rerun

    def forget_modules(self, names: Sequence[str]) -> None:
        """Make the child import these from its own folder, though its template has them ready."""
        if names:
            pops = [f"__import__('sys').modules.pop({name!r}, None);" for name in names]
            self.run(Step(None, "code", " ".join(pops), own=False))

    def steps(self) -> Iterator[Step]:
        """Run each cell in turn and then yield it. A check cell is left to the caller to run."""
        skipped = _figures_to_skip(self.notebook.steps)
        if self.notebook.term is not None:
            self.run(Step(None, "code", term_line(self.notebook.term), own=False))
        for step in self.notebook.steps:
            if step.kind == "code" and step not in skipped and not _is_check(step):
                self.run(step)
            yield step

    def run(self, step: Step, code: Code | None = None) -> Ran:
        code = code or self._with_key(step, self._as_written(step))
        code = replace(code, place=self._places.get(step, -1))
        ran = self.session.run(code)
        salvaged = salvage(self.session, code) if ran.stopped and code.keep_going else ()
        self.executed.append(Executed(step, code, ran, salvaged))
        self._script += [*salvaged, NOTHING] if ran.stopped else [code]
        self.dependencies.add(code.source)
        if ran.stopped and sum(done.ran.stopped for done in self.executed) > MOST_STOPPED:
            raise Held(
                f"More than {MOST_STOPPED} cells ended Python or passed a limit. "
                "Remove or mend them, and hand the notebook in again."
            )
        for notify in self.after_each_cell:
            notify(self.executed[-1])
        return ran

    def _with_key(self, step: Step, code: Code) -> Code:
        """End each cell that sets the key by setting the one that the notebook is held to."""
        is_key_cell = step.slot is not None and step.slot.is_key
        if self.notebook.key is None or not (is_key_cell or STUDENT in bound_by(code.source)):
            return code
        source = "" if statements(code.source) is None else code.source
        return replace(code, source=f"{source}\n{key_line(self.notebook.key)}")

    def run_hidden(self, test: Code) -> Ran:
        """Run a whole test in the marking child, just after its visible part has run here."""
        ran = self.marking.run_for_last(test)
        self._script[-1] = NOTHING if ran.stopped else test
        return ran

    def ran_too_early(self) -> list[Step]:
        """Return the cells that missed a name which a later cell defines, as a moved one may."""
        latest = {id(done.step): (count, done) for count, done in enumerate(self.executed, start=1)}
        return [
            done.step
            for count, done in latest.values()
            if (missed := UNDEFINED.findall("\n".join(map(str, done.ran.errors))))
            and not _is_check(done.step)
            and self.dependencies.touched(missed, since=count)
        ]


def as_in_a_kernel(step: Step) -> Code:
    """Plain nbgrader tests are written for a kernel, which stops a cell at its first error."""
    is_answer = step.slot and step.slot.role == Role.ANSWER
    label = f"your `{step.slot.grade_id}` cell" if step.slot and is_answer else "your cell"
    is_marked = step.slot is not None and step.slot.marked_by_hand
    return Code(step.text, label if step.own else None, is_students=step.own, is_marked=is_marked)


def forgivingly(step: Step) -> Code:
    """A statement that fails costs only itself, and a stub left above an answer costs nothing."""
    source = STUB_ABOVE_ANSWER.sub(r"\1pass", step.text) if step.own else step.text
    return replace(as_in_a_kernel(step), source=source, keep_going=True)


def _places(notebook: Aligned) -> dict[Step, float]:
    numbers = {slot: number for number, slot in enumerate(notebook.handout.slots)}
    places, last = dict[Step, float](), -1
    for step in notebook.steps:
        last = numbers[step.slot] if step.slot else last
        places[step] = last if step.slot else last + 0.5
    return places


def _is_check(step: Step) -> bool:
    return step.slot is not None and step.slot.role == Role.CHECK


def _figures_to_skip(steps: Sequence[Step]) -> set[Step]:
    """Cells that only show something are not run, unless other code uses a name from them."""
    needed = {name for step in steps if step.own for name in read_from_outside(step.text)}
    skipped = set()
    for step in reversed(steps):
        if step.slot and step.slot.only_shows and not step.own and not bound_by(step.text) & needed:
            skipped.add(step)
        elif step.kind == "code":
            needed |= read_from_outside(step.text)
    return skipped
