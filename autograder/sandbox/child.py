"""The child is the process that holds a student's code. The judge trusts nothing that it says."""

import builtins
import errno
import getpass
import os
import re
import socket
import sys
import threading
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from autograder.student.seeding import seed_globals
from autograder.student.without import Without

from .authors import Authors
from .breaches import Targets, breaches
from .kept_files import files_put_back
from .outcomes import DISK_FULL, OUT_OF_MEMORY, Call, Code, ModuleParts, call_on_copy
from .outputs import DESCRIPTORS, Descriptors, Outputs
from .own_form import in_own_form
from .remote import ChildsChannel, Owner, Peer
from .scripts import Line, Reading, run_script
from .shell import Shell, Stream
from .stand_ins import own_tmp
from .updates import Updated

ANSWER_PATHS = re.compile(r"(^|/)(solutions(/|$)|source/.*\.ipynb$|gradebook\.db)")
MOST_NOTES = 5


class Child(Owner):
    def __init__(self, shell: Shell, channels: list[socket.socket], guards: list[str]) -> None:
        super().__init__(ChildsChannel(channels[0]))
        self.shell, self.guards = shell, guards
        self.corrections = Peer(ChildsChannel(channels[1])) if len(channels) > 1 else None
        self.one_question = threading.RLock()  # a student's code that the judge calls may ask too
        self.without = Without()
        self.pid, self.scratch = os.getpid(), str(Path.cwd())
        # A course may be kept in a folder of any name, so only what follows these is looked at.
        self.homes = sorted(
            [*filter(None, sys.path), str(Path(__file__).parents[2])], key=len, reverse=True
        )
        self.notes: dict[str, list[str]] = {"warnings": [], "reached": [], "corrected": []}

    def on_start(self, students_files: list[str]) -> list[str]:
        self.shell.authors, self.descriptors = Authors(self.scratch, students_files), Descriptors()
        self.instructor_started_a_program = False
        sys.stdout, sys.stderr = Stream(self.shell, "stdout"), Stream(self.shell, "stderr")
        builtins.input = _refuse("input()")
        getpass.getpass = _refuse("getpass()")
        sys.breakpointhook = _refuse("breakpoint()")
        warnings.showwarning = self._warned
        # Unseeded code then earns the same marks in every run.
        seed_globals()
        sys.addaudithook(self._watch)
        return self.guards

    def on_breaches(self, targets: Targets) -> list[str]:
        return breaches(targets, self.guards)

    def on_run(self, code: Code, room: int) -> list[Any]:
        for kind in DESCRIPTORS:
            self.descriptors.take(kind, 1)
        self.instructor_started_a_program = False
        # The probe runs no cell, so it always meets the real /tmp.
        if own_tmp.NAMES_TMP.search(code.source) and {"landlock", "sandbox-exec"} & {*self.guards}:
            own_tmp.install(self.scratch)
        self.shell.run(code, room)
        outputs, self.shell.outputs = self.shell.outputs, Outputs()
        for kind in DESCRIPTORS:
            text = self.descriptors.take(kind, room + 1)
            outputs.add(kind, text)
            if kind == "stderr" and text.strip() and self.instructor_started_a_program:
                outputs.complained = True
        errors = [self.describe(error) for error in self.shell.errors[:MOST_NOTES]]
        return [outputs.collected(), errors, outputs.value, outputs.complained]

    def on_get(self, name: str) -> Any:
        return self.shell.user_ns.get(name, ...)

    def on_call_each(self, name: str, calls: list[Call], watch: bool) -> list[Any]:
        function = self.shell.user_ns[name]
        outcomes = []
        for arguments, probe in calls:
            try:
                returned = call_on_copy(function, arguments, probe, watch)
                outcomes.append(
                    [
                        "returned",
                        _snapshot(returned.value),
                        returned.changed_arguments,
                        returned.form,
                    ]
                )
            except BaseException as error:
                outcomes.append(["raised", self.describe(error)])
        return outcomes

    def on_read_variables(self, readings: list[Reading]) -> list[Any]:
        names = self.shell.user_ns
        return [reading.of(names.get(reading.name, ...), names) for reading in readings]

    def on_run_script(
        self, lines: list[Line], given: dict[str, Any], chance: Any, readings: list[Reading]
    ) -> list[Any]:
        shell = self.shell
        with files_put_back(Path(self.scratch)):
            return list(run_script(shell.user_ns, shell.pinned, lines, given, chance, readings))

    def on_forbid(self, without: Without) -> None:
        self.without = without

    def on_call(self, number: int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        with self.without.watching(self._objects[number]):
            return super().on_call(number, arguments, keywords)

    def on_make(self, number: int, call: dict[str, Any], objects: list[Any], _: None) -> Any:
        from .torch_bridge import make_for_judge

        with self.without.watching(self._objects[number]):
            return make_for_judge(self._objects[number], call, objects)

    def on_pin(self, names: list[str], own_form: bool) -> None:
        """Keep these names bound to the judge's corrected functions, whatever the cells define."""
        for name in names:
            self.shell.pinned[name] = self._corrected(name, own_form)

    def on_files(self) -> dict[str, np.ndarray]:
        files = (p for p in Path(self.scratch).rglob("*") if p.is_file() and not p.is_symlink())
        return {str(p.relative_to(self.scratch)): np.fromfile(p, np.uint8) for p in files}

    def on_notes(self) -> dict[str, list[str]]:
        return self.notes

    def send(self, reply: bytes) -> None:
        if os.getpid() != self.pid:
            os._exit(0)  # the student's code forked, and only one of us may answer
        super().send(reply)

    def describe(self, error: BaseException) -> list[Any]:
        if isinstance(error, MemoryError):
            os._exit(OUT_OF_MEMORY)  # what it hoarded would starve every later cell
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            os._exit(DISK_FULL)  # the limit on a student's own files gives another error
        try:
            return self.shell.describe(error)
        except Exception:
            return [type(error).__name__, "", [], "", ""]

    def _corrected(self, name: str, own_form: bool) -> Callable[..., Any]:
        def request(kind: str, *details: Any) -> Any:
            assert self.corrections
            self._note("corrected", name)
            with self.one_question:
                return self.corrections.ask(kind, name, *details)

        with_tensors = partial(request, "corrected_tensors")

        def ask(*arguments: Any, **keywords: Any) -> Any:
            objects = []
            if "torch" in sys.modules:
                from .torch_models import objects_in, with_parameters_listed

                arguments, keywords = with_parameters_listed((arguments, keywords))
                objects = objects_in([arguments, keywords])
            if objects:
                from .torch_bridge import call_corrected

                result = call_corrected(
                    with_tensors, {"arguments": arguments, "keywords": keywords}
                )
            else:
                result = request("corrected", arguments, keywords)
            if isinstance(result, Updated):
                return result.applied_to([*arguments, *keywords.values()])
            if isinstance(result, ModuleParts):
                from .torch_bridge import CorrectedModule

                return CorrectedModule(with_tensors, (arguments, keywords), result)
            return result

        def corrected(*arguments: Any, **keywords: Any) -> Any:
            if own_form and name in self.shell.displaced:
                return in_own_form(self.shell.displaced[name], ask, *arguments, **keywords)
            return ask(*arguments, **keywords)

        corrected.__name__ = name
        # A subclass needs its parent's code, so it is built on the student's own class.
        vars(corrected)["__mro_entries__"] = lambda _: (self.shell.displaced[name],)
        return corrected

    def _warned(self, message: Any, category: type[Warning], *_: Any, **__: Any) -> None:
        text = f"{category.__name__}: {str(message)[:300]}"
        self._note("warnings", text)
        self.shell.outputs.add("stderr", text + "\n")
        # A test may fail by calling `warnings.warn` itself. A library's warning fails nothing.
        caller = sys._getframe(1)
        while caller.f_back and caller.f_globals.get("__name__") in ("warnings", "_py_warnings"):
            caller = caller.f_back
        if category is UserWarning and self.shell.authors.is_instructors(caller, directly=True):
            self.shell.outputs.complained = True

    def _watch(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Note the programs that are started, and any reach for the answers.

        This guards nothing. Confinement does that.
        """
        if event in ("subprocess.Popen", "os.system"):
            self.instructor_started_a_program |= self.shell.authors.is_instructors(sys._getframe(1))
        elif event == "import":
            if str(arguments[0]).partition(".")[0] == "solutions":
                self._note("reached", str(arguments[0])[:200])
        elif event in ("open", "os.listdir", "os.scandir", "sqlite3.connect"):
            target = str(arguments[0])
            if ANSWER_PATHS.search(target) and not self._is_ordinary(target, event, arguments):
                self._note("reached", target[:200])

    def _is_ordinary(self, target: str, event: str, arguments: tuple[Any, ...]) -> bool:
        """Tell whether the file is of the student's own making, or belongs to a library."""
        path = os.path.normpath(Path(self.scratch, target))
        if path.startswith(self.scratch + "/"):
            creates = event == "open" and arguments[2] & os.O_CREAT
            if creates or os.access(path, os.F_OK):
                return True
        home = next((home for home in self.homes if path.startswith(home + "/")), None)
        return home is not None and not ANSWER_PATHS.search(path.removeprefix(home))

    def _note(self, kind: str, text: str) -> None:
        if text not in self.notes[kind] and len(self.notes[kind]) < MOST_NOTES:
            self.notes[kind].append(text)


def _snapshot(value: Any) -> Any:
    """Copy a result, since a function may hand back one buffer and overwrite it on each call."""
    is_table = type(value).__module__.startswith("pandas") and hasattr(value, "axes")
    return value.copy() if is_table or type(value) in (np.ndarray, list, dict, set) else value


def _refuse(name: str) -> Callable[..., NoReturn]:
    def refuse(*_: Any, **__: Any) -> NoReturn:
        raise RuntimeError(f"{name} waits for a person, and no one is there in grading. Remove it.")

    return refuse
