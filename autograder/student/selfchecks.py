"""A student runs these checks in the notebook. They are instant, and use public examples only."""

import inspect
import os
import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import takewhile
from types import CodeType, FunctionType
from typing import Any, TypeVar

from IPython.core.getipython import get_ipython
from IPython.display import display

from autograder.words import listed

from .inputs import tried_on
from .key import Key
from .key_memory import earlier_key
from .notebook_errors import explain, failed_definition, latest_definition, watch_cells
from .notes import LOOKS, Note
from .probes import CHANGED, Probe, Used, changed, describe_use, require_right, run_on_copies
from .values import Rules, Wrong, kind_of
from .without import MISTAKES

Test = TypeVar("Test", bound=Callable[..., Note | None])
STATE_WORDS = {
    "passed": "passes its self-check",
    "form": "answered; it is checked for form only",
    "partly": "it works, and a better model could earn more",
    "referred": "answered; your instructor decides its mark",
    "failed": "needs another look",
    "waiting": "not answered yet",
}


def expect_call(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    expected: Any,
    advice: str = "",
    tolerance: float | None = None,
    *,
    ordered: bool = False,
    ignore_index: bool = False,
    dtypes: bool = False,
    keeps_arguments: bool = False,
    use: Callable[..., Any] | None = None,
    verify: Callable[..., None] | None = None,
    probe: Probe = Probe(),  # noqa: B008
) -> None:
    """Raise Wrong unless the function gives `expected` on a copy of the arguments."""
    if not callable(function):
        raise Wrong(f"This answer should be a function, but it is {kind_of(function)}.")

    def tried() -> str:
        name = getattr(function, "__name__", "your function")
        call = describe_use(name, arguments) if use else probe.describe(name, arguments)
        return tried_on(call, probe.inputs(arguments))

    got = ...
    try:
        got, copies = run_on_copies(probe, Used(use, function) if use else function, arguments)
        rules = Rules(tolerance, ordered, ignore_index, dtypes=dtypes)
        require_right(got, expected, arguments, probe, rules, verify)
    except Wrong as wrong:
        message = f"{tried()}\n{wrong}"
        # The advice is about this example's values, and would mislead about a missing `return`.
        if advice and got is not None and wrong.mistake not in MISTAKES:
            message += f"\nWorth checking: {advice}"
        raise Wrong(message) from None
    except Exception as error:
        error.add_note(tried())
        raise
    if keeps_arguments and changed(probe.to_keep(arguments), probe.to_keep(copies)):
        raise Wrong(f"{tried()}\n{CHANGED}")


@dataclass
class SelfCheck:
    id: str
    title: str
    test: Callable[..., Note | None]
    hints: Sequence[str]
    form_only: Sequence[str]
    is_typed: bool  # or else its answers are computed
    start: str = ""  # the working code that students are handed to edit
    hints_opened: int = field(default=0, init=False)
    failed_last_time: bool = field(default=False, init=False)

    @property
    def names(self) -> list[str]:
        return list(inspect.signature(self.test).parameters)

    def run(self, namespace: dict[str, Any]) -> Note:
        names = self.names
        waiting = [name for name in names if namespace.get(name, ...) is ...]
        stopped = failed_definition(names, namespace)
        if stopped is None and waiting:
            stopped = failed_definition(waiting, namespace)
        if stopped:
            return self.note("failed", "your cell stopped with an error", stopped)
        if waiting:
            return self.waiting(f"Still to fill in: {listed(waiting)}.")
        if self.start and _own_lines(latest_definition(names, namespace)) == _own_lines(self.start):
            advice = "The cell is still as it was handed out. Edit it, and run it again."
            return self.note("waiting", "not answered yet", advice)
        try:
            own_note = self.test(*(namespace[name] for name in names))
        except NotImplementedError as error:
            unwritten = traceback.extract_tb(error.__traceback__)[-1].name
            what = f"Still to write: `{unwritten}`, in place of its `raise` line."
            return self.waiting(what)
        except Wrong as wrong:
            return self.note("failed", "not yet", str(wrong))
        except Exception as error:
            return self.note("failed", "your code stopped with an error", explain(error, namespace))
        if stopped is not None:
            return self.waiting("Your cell stopped at a `raise NotImplementedError` line.")
        if own_note:
            hints = () if own_note.state == "passed" else self.hints
            note = self.note(own_note.state, own_note.headline, *own_note.lines)
            return replace(note, hints=hints, figure=own_note.figure)
        if not self.form_only:
            caveat = "The grader will also try inputs that you have not seen."
            return Note("passed", _titled(self.title, "passes the examples here"), [caveat])
        caveat = (
            f"Only the form of {listed(self.form_only)} was checked. "
            "Whether your answer is right is decided when you hand in."
        )
        return self.note("form", "answered", caveat)

    def waiting(self, what: str) -> Note:
        advice = "Run your cell, then this one. If your cell shows an error, mend that first"
        if self.form_only and self.is_typed:
            advice += ": a letter or a word needs quotes around it"
        return self.note("waiting", "not answered yet", f"{what} {advice}.")

    def note(self, state: str, summary: str, *lines: str) -> Note:
        return Note(
            state, _titled(self.title, summary), lines, self.hints, f'check.hint("{self.id}")'
        )


class SelfChecks:
    """This holds one notebook's self-checks. Call it with an exercise's id to check that answer."""

    def __init__(self) -> None:
        self._checks: dict[str, SelfCheck] = {}
        self._left_out: set[str] = set()
        watch_cells()

    def exercise(
        self,
        id: str,
        title: str,
        *,
        hints: Sequence[str] = (),
        form_only: Sequence[str] = (),
        computed: bool = False,
        start: str = "",
    ) -> Callable[[Test], Test]:
        """Declare a self-check. The test's parameter names select the student's answers."""

        def declare(test: Test) -> Test:
            self._checks[id] = SelfCheck(id, title, test, hints, form_only, not computed, start)
            return test

        return declare

    def leave_out(self, *ids: str) -> None:
        """Drop the exercises that the instructor has omitted. `release` writes this call."""
        self._checks = {id: check for id, check in self._checks.items() if id not in ids}
        self._left_out.update(ids)

    def __call__(self, id: str) -> None:
        check = self._find(id)
        note = check.run(notebook_names())
        self._key_problem()  # for its memory, since a student may skip the last cell
        check.failed_last_time = note.state == "failed"
        if note.state == "failed" and (earlier := self._failing_dependency(id)):
            cause = f"This uses your answer to “{earlier.title}”, which fails too. Mend that first."
            note = replace(note, lines=[cause, *note.lines])
        # `nbgrader validate` takes any cell that does not raise for a pass.
        if os.environ.get("NBGRADER_VALIDATING") and note.state in ("waiting", "failed"):
            raise AssertionError(note)
        display(note)

    def hint(self, id: str) -> None:
        """Open the next hint for an exercise."""
        check = self._find(id)
        check.hints_opened = min(check.hints_opened + 1, len(check.hints))
        opened = enumerate(check.hints[: check.hints_opened], start=1)
        place = f"hint {check.hints_opened} of {len(check.hints)}"
        headline = _titled(check.title, place if check.hints else "this exercise has no hints")
        display(Note("hint", headline, [f"{number}. {hint}" for number, hint in opened]))

    def progress(self) -> None:
        """Check every exercise, and list where each stands."""
        states = [
            (check.title, check.run(notebook_names()).state) for check in self._checks.values()
        ]
        done = sum(state in ("passed", "form", "partly", "referred") for _, state in states)
        lines = [
            f"{LOOKS[state][0]} {_titled(title, STATE_WORDS[state])}" for title, state in states
        ]
        lines.append("Self-checks are a guide, not your mark, and they skip the written answers.")
        state = "passed" if done == len(states) else "waiting"
        headline = f"{done} of {len(states)} exercises are ready to hand in"
        if unchecked := sum(state == "form" for _, state in states):
            state = "form" if done == len(states) else state
            headline = (
                f"{done} of {len(states)} exercises are answered, but {unchecked} of those could "
                "be checked only for form, and may still be wrong"
            )
        if problem := self._key_problem():
            state, headline = "failed", f"Not ready to hand in: {problem[0]}"
            lines.insert(0, problem[1])
        display(Note(state, headline, lines))

    def _key_problem(self) -> tuple[str, str] | None:
        """Say what is wrong with the key to the student's own numbers, and what to do about it."""
        names = notebook_names()
        key = Key.read(names.get)
        if key.term is None:
            return None
        if not key.student:
            return "your key is blank", "Fill in `STUDENT` as it was when you saw the questions."
        typed = (name for c in self._checks.values() if c.is_typed for name in c.form_only)
        answers = {name: names[name] for name in typed if names.get(name, ...) is not ...}
        if earlier := earlier_key(" ".join([key.term, *self._checks]), key.student, answers):
            return "your key has changed", (
                f"You typed your answers when `STUDENT` was `{earlier}`, and `{key.student}` has "
                "other numbers. Put the earlier key back, or work the answers out again."
            )
        return None

    @contextmanager
    def needs(self, *ids: str) -> Iterator[None]:
        """Wrap a cell that uses earlier answers, so that it waits calmly until they work."""
        checks = [self._find(id) for id in ids if id not in self._left_out]
        try:
            yield
        except Exception:
            states = {check.title: check.run(notebook_names()).state for check in checks}
            if wrong := [title for title, state in states.items() if state == "failed"]:
                headline = f"This cell stopped, and needs {listed(wrong, form='“{}”')} mended"
                advice = "That fails its check, so anything that is shown here may be wrong."
            elif missing := [title for title, state in states.items() if state == "waiting"]:
                headline = f"This cell needs your answer to {listed(missing, form='“{}”')}"
                advice = "Come back and run it again after that."
            else:
                raise
            display(Note("waiting", headline, [advice]))
        else:
            if failed := [check.title for check in checks if check.failed_last_time]:
                headline = f"This uses your answer to {listed(failed, form='“{}”')}"
                advice = "That failed its last check, so what is shown here may be wrong."
                display(Note("waiting", headline, [advice]))

    def _failing_dependency(self, id: str) -> SelfCheck | None:
        """Find the first earlier exercise that this answer uses, and that fails its check."""
        namespace, own = notebook_names(), self._checks[id]
        used = _called_by(own.names, namespace)
        if not own.is_typed:
            lines = _own_lines(latest_definition(own.names, namespace))
            used.update(re.findall(r"\w+", " ".join(lines)))
        for earlier in takewhile(lambda check: check.id != id, self._checks.values()):
            if used.intersection(earlier.names) and earlier.run(namespace).state == "failed":
                return earlier
        return None

    def _find(self, id: str) -> SelfCheck:
        if id not in self._checks:
            raise ValueError(f"There is no exercise {id!r}. Try one of: {', '.join(self._checks)}")
        return self._checks[id]


def _called_by(names: Sequence[str], namespace: dict[str, Any]) -> set[str]:
    found: set[str] = set()
    waiting: list[Any] = [namespace.get(name) for name in names]
    while waiting:
        item = waiting.pop()
        code = getattr(item, "__code__", item)
        if isinstance(item, type):
            waiting += [
                method for method in vars(item).values() if isinstance(method, FunctionType)
            ]
        if isinstance(code, CodeType):
            new = set(code.co_names) - found
            found |= new
            waiting += [*code.co_consts, *(namespace.get(name) for name in new)]
    return found


def _own_lines(code: str) -> list[str]:
    """List the lines of code, without the comments and imports that a release puts above them."""
    lines = [line.rstrip() for line in code.splitlines()]
    return [line for line in lines if line and not line.startswith(("#", "import ", "from "))]


def notebook_names() -> dict[str, Any]:
    shell = get_ipython()
    return shell.user_ns if shell else vars(__import__("__main__"))


def _titled(title: str, words: str) -> str:
    return f"{title} {words.capitalize()}" if title.endswith("?") else f"{title}: {words}"
