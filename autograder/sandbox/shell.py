"""This IPython shell runs a student's cells as a Jupyter kernel would."""

import io
import itertools
import re
import subprocess
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.student.error_causes import cause_of, values_at

from .authors import Authors
from .outcomes import Code, Raised, name_of_error
from .outputs import DESCRIPTORS, SHOWN_TYPES, Outputs, png_of
from .twin import FOOLED, TWIN, Twin

INSTALLS = re.compile(r"\b(pip3?|conda|mamba|apt|apt-get)\b.*\b(install|update|upgrade)\b")
LIBRARIES = ("numpy", "pandas", "matplotlib")
MOST_EXPLAINED = 5  # errors of one cell
SKIPPED_INSTALL = "Skipped: nothing is installed during grading."


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "Shell", kind: str) -> None:
        self._shell, self._kind = shell, kind

    def write(self, text: str) -> int:
        shell = self._shell
        if not shell.is_test:
            shell.outputs.add(self._kind, text)
        elif shell.authors.is_instructors(sys._getframe(1)):
            shell.outputs.add(self._kind, text)
            shell.outputs.complained |= self._kind == "stderr" and bool(text.strip())
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return DESCRIPTORS[self._kind]


class Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        Shell.instance().outputs.add_data("text", data)


class LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        Shell.instance().outputs.add_data("result", format_dict)

    def log_output(self, format_dict: dict[str, Any]) -> None:
        pass

    def finish_displayhook(self) -> None:
        self._is_active = False


class CellNames(CachingCompiler):
    current = ""

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return self.current


class Shell(InteractiveShell):
    outputs, authors, numbers = Outputs(), Authors(), itertools.count(1)
    errors: list[BaseException] = []
    causes: dict[int, tuple[str, str]] = {}  # of those errors, by their ids
    students_cells: set[str] = set()
    keep_going = is_test = False
    twin: Twin | None = None
    pinned: dict[str, Any] = {}
    displaced: dict[str, Any] = {}  # the student's own function of each pinned name
    own_cells: dict[str, tuple[str, list[str], int]] = {}

    @classmethod
    def start(cls) -> "Shell":
        config = Config()
        config.HistoryManager.enabled = False
        config.DisplayFormatter.active_types = SHOWN_TYPES
        shell = cls.instance(
            config=config,
            displayhook_class=LastValue,
            display_pub_class=Publisher,
            compiler_class=CellNames,
        )
        for installer in ("pip", "conda", "mamba", "micromamba", "uv"):
            shell.register_magic_function(lambda _: print(SKIPPED_INSTALL), "line", installer)
        # Whichever format a notebook asks for, since a PNG picture can be scaled down to fit.
        assert shell.display_formatter
        shell.display_formatter.ipython_display_formatter.for_type_by_name(
            "matplotlib.figure", "Figure", lambda figure: shell.outputs.add_data("", png_of(figure))
        )
        return shell

    def settle_in(self, folder: str) -> None:
        """Make this the home that `%cd` knows, and keep its history and bookmarks in memory."""
        self.home_dir, self.user_ns["_dh"][:] = folder, [Path(folder)]
        self.db = {}

    def forget_history(self) -> None:
        assert self.history_manager
        self.history_manager.reset()
        self.execution_count = 1

    def init_virtualenv(self) -> None:
        pass

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return "inline", "inline"  # whichever backend the student asks for, there is no screen

    def _tee(self, *_: Any, **__: Any) -> Any:
        return nullcontext()  # IPython would keep its own copy of all output, without bound

    def ask_exit(self) -> None:
        raise SystemExit("exit() was called")

    def system(self, command: str) -> None:
        if INSTALLS.search(command):
            print(SKIPPED_INSTALL)
            return
        command = self.var_expand(command, depth=1)
        with subprocess.Popen(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as process:
            assert process.stdout
            while chunk := process.stdout.read(65536):
                self.outputs.add("stdout", chunk.decode(errors="replace"))
        self.user_ns["_exit_code"] = process.returncode

    def _format_exception_for_storage(self, *_: Any) -> dict[str, Any]:
        return {}

    def run(self, code: Code, room: int) -> None:
        self.outputs, self.errors, self.keep_going = Outputs(room), [], code.keep_going
        self.is_test, self.causes = code.is_test, {}
        if code.sites:
            self.twin = self.twin or Twin(self._complains)
            self.twin.add_sites(code.sites)
            self.user_ns.update({TWIN: self.twin, FOOLED: self.twin.fooled})
        name = self.compile.current = f"<cell {next(self.numbers)}>"
        self.authors.add_cell(name, code.is_students)
        if code.label:
            lines = code.source.splitlines()
            # IPython drops leading blank lines before it numbers the rest.
            blank = next((number for number, line in enumerate(lines) if line.strip()), 0)
            self.own_cells[name] = code.label, lines, blank
            if code.is_students:
                self.students_cells.add(name)
        self.user_ns.update(self.pinned)
        result = self.run_cell(code.source, store_history=True)  # which fills `In` and `Out`
        if result.error_before_exec and not self.errors:
            self.errors.append(result.error_before_exec)

    def _complains(self, action: Callable[[], object]) -> bool:
        kept, self.outputs = self.outputs, Outputs()
        try:
            action()
            return self.outputs.complained
        finally:
            self.outputs = kept

    async def run_code(
        self, code_obj: CodeType, result: Any = None, *, async_: bool = False
    ) -> bool:
        """Run one top-level statement, and return True to stop the cell."""
        functions = self._library_functions(code_obj)
        try:
            value = eval(code_obj, self.user_global_ns, self.user_ns)
            if async_:
                await value
        except BaseException as error:
            self.errors.append(error)
            if len(self.errors) <= MOST_EXPLAINED:  # now, before later lines change the variables
                self.causes[id(error)] = self._cause(error)
            # A module such as `google.colab` was there for the student, who saw the rest run.
            self.keep_going |= isinstance(error, ModuleNotFoundError) and not self.is_test
            if result is not None and not self.keep_going:
                result.error_in_exec = error  # by which `%run` knows to stop
            return not self.keep_going or isinstance(error, MemoryError)
        finally:
            self._put_back(functions)
            for name, pinned in self.pinned.items():
                own = self.user_ns.get(name)
                if callable(own) and own is not pinned:
                    self.displaced[name] = own
            self.user_ns.update(self.pinned)
        return False

    def _library_functions(self, code: CodeType) -> list[tuple[str, ModuleType, str, Any]]:
        """List the libraries' functions that the code names, so that they can be put back."""
        found = []
        for alias in code.co_names:
            module = self.user_ns.get(alias)
            if type(module) is ModuleType and module.__name__.partition(".")[0] in LIBRARIES:
                for name in code.co_names:
                    function = vars(module).get(name)
                    if callable(function):
                        found.append((alias, module, name, function))
        return found

    def _put_back(self, functions: list[tuple[str, ModuleType, str, Any]]) -> None:
        """Undo a slip such as `np.array = [1, 2]`, which breaks later cells and our own code."""
        for alias, module, name, function in functions:
            if name in vars(module) and not callable(vars(module)[name]):
                setattr(module, name, function)
                warnings.warn(
                    f"`{alias}.{name} = ...` replaces that function, for every cell until the "
                    f"kernel is restarted. Did you mean `{alias}.{name}(...)`? "
                    "It was put back here.",
                    RuntimeWarning,
                    stacklevel=1,
                )

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Keep the error that a magic such as %%time reports here, instead of raising it."""
        if error := sys.exception():
            self.errors.append(error)

    showsyntaxerror = showindentationerror = showtraceback

    def describe(self, error: BaseException) -> list[Any]:
        places = [
            (f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)
        ]
        kind = name_of_error(error)
        if isinstance(error, SyntaxError):
            places.append((error.filename or self.compile.current, error.lineno or 1))
            message = error.msg
        elif isinstance(error, Raised):
            kind, message = error.kind, error.message
        else:
            message = str(error)
        lines = [self._quote(*place) for place in places if place[0] in self.own_cells]
        quoted = [list(line) for line in dict.fromkeys(lines)][-4:]
        cause = self.causes[id(error)] if id(error) in self.causes else self._cause(error)
        return [kind, str(message)[:1000], quoted, *cause]

    def _cause(self, error: BaseException) -> tuple[str, str]:
        """Give the error's cause, and in the absence of one, what its variables held."""
        is_own = self.students_cells.__contains__
        cause = cause_of(error, is_own, self.user_ns)
        return cause, "" if cause else values_at(error, is_own, self.user_ns)

    def _quote(self, name: str, number: int | None) -> tuple[str, int, str]:
        """Return the fields of a `QuotedLine`."""
        label, lines, blank = self.own_cells[name]
        number = min((number or 1) + blank, len(lines))
        return label, number, lines[number - 1].strip()[:200]
