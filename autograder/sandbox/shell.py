"""The IPython shell that runs a student's cells, and keeps a bounded copy of their output."""

import base64
import io
import re
import subprocess
import sys
import traceback
from contextlib import nullcontext
from types import CodeType
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .outcomes import Raised, name_of_error

INSTALLS = re.compile(r"\b(pip3?|conda|mamba|apt|apt-get)\b.*\b(install|update|upgrade)\b")
SKIPPED_INSTALL = "Skipped: nothing is installed during grading."


class Outputs:
    """One cell's outputs, as pairs of a kind and text. Whatever passes the limit is dropped."""

    def __init__(self, room: int = 0) -> None:
        self.room = room
        self.items: list[list[str]] = []

    def add(self, kind: str, text: str) -> None:
        if self.room <= 0 or not text:
            return
        if kind == "png" and len(text) > self.room:
            kind, text = "text", "[a figure too large to keep]"
        kept = text[: self.room].encode(errors="replace")[: self.room]
        self.room -= len(kept)
        text = kept.decode(errors="ignore") + ("" if self.room else "\n[output cut short]")
        if kind in ("stdout", "stderr") and self.items and self.items[-1][0] == kind:
            self.items[-1].append(text)
        else:
            self.items.append([kind, text])

    def add_data(self, kind: str, data: dict[str, Any]) -> None:
        if image := data.get("image/png"):
            self.add("png", image if isinstance(image, str) else base64.b64encode(image).decode())
        else:
            self.add(kind, str(data.get("text/plain", "")))

    def collected(self) -> list[list[str]]:
        return [[kind, "".join(pieces)] for kind, *pieces in self.items]


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "Shell", kind: str) -> None:
        self._shell, self._kind = shell, kind

    def write(self, text: str) -> int:
        self._shell.outputs.add(self._kind, text)
        return len(text)


class Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        Shell.instance().outputs.add_data("text", data)


class LastValue(DisplayHook):
    def quiet(self) -> bool:
        return Shell.instance().ends_quietly

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        Shell.instance().outputs.add_data("result", format_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False


class CellNames(CachingCompiler):
    current = ""

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return self.current


class Shell(InteractiveShell):
    outputs = Outputs()
    errors: list[BaseException] = []
    keep_going = ends_quietly = False
    pinned: dict[str, Any] = {}
    displaced: dict[str, Any] = {}  # the student's own function of each pinned name
    own_cells: dict[str, tuple[str, list[str], int]] = {}

    @classmethod
    def start(cls) -> "Shell":
        config = Config()
        config.HistoryManager.enabled = False
        config.DisplayFormatter.active_types = ["text/plain", "image/png"]
        shell = cls.instance(
            config=config,
            displayhook_class=LastValue,
            display_pub_class=Publisher,
            compiler_class=CellNames,
        )
        for installer in ("pip", "conda", "mamba", "micromamba", "uv"):
            shell.register_magic_function(lambda _: print(SKIPPED_INSTALL), "line", installer)
        return shell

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
            while process.stdout and (chunk := process.stdout.read(65536)):
                self.outputs.add("stdout", chunk.decode(errors="replace"))
        self.user_ns["_exit_code"] = process.returncode

    def run(self, source: str, label: str | None, keep_going: bool, room: int) -> None:
        """Run one cell. `label` names it in tracebacks; a cell without one is never quoted."""
        self.outputs, self.errors, self.keep_going = Outputs(room), [], keep_going
        name = self.compile.current = f"<cell {self.execution_count}>"
        self.execution_count += 1
        self.ends_quietly = source.rstrip().endswith(";")
        if label:
            lines = source.splitlines()
            # IPython drops leading blank lines before it numbers the rest.
            blank = next((number for number, line in enumerate(lines) if line.strip()), 0)
            self.own_cells[name] = label, lines, blank
        self.user_ns.update(self.pinned)
        result = self.run_cell(source, store_history=False)
        if result.error_before_exec and not self.errors:
            self.errors.append(result.error_before_exec)

    async def run_code(
        self, code_obj: CodeType, result: Any = None, *, async_: bool = False
    ) -> bool:
        """Run one top-level statement; True stops the cell."""
        try:
            value = eval(code_obj, self.user_global_ns, self.user_ns)
            if async_:
                await value
        except BaseException as error:
            self.errors.append(error)
            return not self.keep_going or isinstance(error, MemoryError)
        finally:
            for name, pinned in self.pinned.items():
                if callable(own := self.user_ns.get(name)) and own is not pinned:
                    self.displaced[name] = own
            self.user_ns.update(self.pinned)
        return False

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Magics such as %%time report their cell's error here, instead of raising it."""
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
        return [kind, str(message)[:1000], list(dict.fromkeys(lines))[-4:]]

    def _quote(self, name: str, number: int | None) -> str:
        label, lines, blank = self.own_cells[name]
        number = min((number or 1) + blank, len(lines))
        return f"In {label}, line {number}: `{lines[number - 1].strip()[:200]}`"
