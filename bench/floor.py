"""`autograder grade` with no isolation at all: the same cells and checks, in this one process."""

import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, Self
from unittest import mock

from autograder import cli
from autograder.exercises.workspace import Namespace
from autograder.grading import startup as engine
from autograder.judge import grader
from autograder.limits import Limits
from autograder.sandbox.isolation import FULL
from autograder.sandbox.remote import read_raised
from autograder.sandbox.session import Code, Corrections, Ran
from autograder.sandbox.shell import Shell, Stream

shell = Shell.start()


class NoSandbox:
    def __init__(self, handout: dict[str, Path], _: Any, __: Any, limits: Limits) -> None:
        self.limits = limits
        sys.path.append(str(next(iter(handout.values())).parent))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass


class InProcess(Namespace):
    limits = Limits()
    guards = list(FULL)  # only to keep the warning quiet

    def __init__(
        self, *_: Any, history: Sequence[Code] = (), corrections: Corrections | None = None
    ) -> None:
        self.notes: dict[str, list[str]] = {"warnings": [], "reached": [], "corrected": []}
        shell.user_ns.clear()
        shell.forget_history()
        shell.init_user_ns()
        super().__init__(shell.user_ns)
        references = corrections.connect.args[0] if corrections else {}  # type: ignore[attr-defined]
        shell.pinned = {name: self._noting(name, f) for name, f in references.items()}
        for code in history:
            self.run(code)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def another(self, history: Sequence[Code], corrections: Corrections) -> "InProcess":
        return InProcess(history=history, corrections=corrections)

    def run(self, code: Code, share_of_time: float = 1) -> Ran:
        with redirect_stdout(Stream(shell, "stdout")), redirect_stderr(Stream(shell, "stderr")):
            shell.run(code, room=100_000)
        outputs = [(kind, text) for kind, text in shell.outputs.collected()]
        return Ran(outputs, [read_raised(shell.describe(error)) for error in shell.errors])

    def _noting(self, name: str, reference: Callable[..., Any]) -> Callable[..., Any]:
        def corrected(*arguments: Any, **keywords: Any) -> Any:
            self.notes["corrected"].append(name)
            return reference(*arguments, **keywords)

        return corrected


if __name__ == "__main__":
    mock.patch.object(engine, "Sandbox", NoSandbox).start()
    mock.patch.object(grader, "Session", InProcess).start()
    cli.main()
