"""Watches an answer run, for the libraries and the loops that its exercise forbids.

Only what the student's own code does counts. A library or a lesson's helper may do anything.
"""

import builtins
import dis
import sys
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, reduce
from traceback import walk_stack
from types import CodeType, FrameType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from .library_names import attribute_of, codes_of, covers, covers_code
from .loops import LOOPING_FUNCTIONS, loop_in
from .values import Wrong

LOOPS = "loops"
MISTAKES = NOT_ALLOWED, USES_A_LOOP = "not-allowed", "uses-a-loop"
MOST_STEPS = 200_000  # that are followed one by one; later, only lines that name something
MOST_CALLS = 100_000  # after which code that can reach nothing forbidden runs at full speed
LOADS_A_NAME = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_DEREF", "LOAD_FAST", "STORE_FAST_LOAD_FAST")
CALLED_BY_PYTHON = ("__del__", "__getattr__", "<lambda>", "<module>")  # and not by the student


class Scope(NamedTuple):
    own: Mapping[str, Any]
    outer: Mapping[str, Any]


@dataclass(frozen=True)
class Without:
    names: tuple[str, ...] = ()
    helpers: str = ""  # how the names of the lesson's own modules start

    def __bool__(self) -> bool:
        return bool(self.names)

    @contextmanager
    def watching(self, answer: Any, ours: Sequence[Any] = ()) -> Iterator[None]:
        """Raise Wrong if the answer breaks the rule in this block. `ours` are not part of it."""
        if not self.names:
            yield
            return
        watch = Watch(self, answer, ours)
        if not watch.broken:
            sys._getframe().f_trace_opcodes = True  # or Python 3.12 would report no steps at all
            with _hooks(watch.on_call, watch.on_compiled_call):
                yield
        # Raised only now, where the answer's own `except` cannot catch it.
        if watch.broken:
            raise watch.broken


@contextmanager
def unwatched() -> Iterator[None]:
    """Run a student's code for a purpose of ours, so that it counts against no rule."""
    is_watched = isinstance(getattr(sys.gettrace(), "__self__", None), Watch)
    with _hooks(*((None, None) if is_watched else (sys.gettrace(), sys.getprofile()))):
        yield


@contextmanager
def _hooks(trace: Any, profile: Any) -> Iterator[None]:
    before = sys.gettrace(), sys.getprofile()
    sys.settrace(trace)
    _set_profile(profile)
    try:
        yield
    finally:
        _set_profile(before[1])
        sys.settrace(before[0])


def _set_profile(profile: Any) -> None:
    if hasattr(profile, "enable"):  # cProfile's is no function, and has to install itself
        profile.enable()
    else:
        sys.setprofile(profile)


class Watch:
    """Python reports most calls, but not that of a ufunc, or of one that is behind a decorator.

    So code that names something forbidden is also followed step by step, to see if it gets there.
    """

    def __init__(self, rule: Without, answer: Any, ours: Sequence[Any]) -> None:
        self.rule, self.steps, self.calls = rule, 0, 0
        self.broken: Wrong | None = None
        self.no_loops = LOOPS in rule.names
        self.names = [name for name in rule.names if name != LOOPS]
        self.names += LOOPING_FUNCTIONS if self.no_loops else ()
        self.answer, self.answers = answer, codes_of(answer)
        self.ours = [code for each in ours for code in codes_of(each)]
        self._is_own: dict[Any, bool] = {}
        self._is_followed: dict[CodeType, bool] = {}
        self._is_line_followed: dict[tuple[CodeType, int], bool] = {}
        self._cleared: set[Any] = set()
        self._look_at_answer(answer)

    def on_call(self, frame: FrameType, *_: Any) -> Any:
        code = frame.f_code
        if self.broken:
            return None
        if not self._owns(frame.f_globals):
            if frame.f_back and self._owns(frame.f_back.f_globals):
                self._count_call(frame)
                if code not in self._cleared:
                    self._look_at_callee(frame, frame.f_back)
            return None
        self._count_call(frame)
        if self.no_loops and (loop := loop_in(code)):
            self._found(LOOPS, loop, frame)
        if code not in self._is_followed:
            self._is_followed[code] = self._names_something(code, _scope(frame))
        if not self._is_followed[code]:
            return None
        frame.f_trace = self.on_step  # first, or Python 3.13 would ignore the next line
        frame.f_trace_opcodes = True
        return self.on_step

    def on_step(self, frame: FrameType, event: str, _: Any) -> Any:
        self.steps += 1
        if self.broken:
            frame.f_trace_opcodes = frame.f_trace_lines = False
        elif event == "line" and self.steps > MOST_STEPS:
            frame.f_trace_opcodes = self._line_names_something(frame)
        elif event == "opcode" and (chain := _chains(frame.f_code).get(frame.f_lasti)):
            for value in _values_along(chain, frame.f_code, _scope(frame)):
                self._look_at(value, frame)
        return self.on_step

    def on_compiled_call(self, frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call" and not self.broken and self._owns(frame.f_globals):
            self._count_call(frame)
            key = function.__module__, function.__qualname__
            if key not in self._cleared and not self._look_at(function, frame):
                self._cleared.add(key)

    def _count_call(self, frame: FrameType) -> None:
        """Watching is slow, and must not be what takes a right answer past its time limit."""
        self.calls += 1
        if self.calls == MOST_CALLS and not self._may_yet_break(frame):
            sys.settrace(None)
            sys.setprofile(None)

    def _may_yet_break(self, frame: FrameType) -> bool:
        """Tell whether any of the student's code that may still run names something forbidden."""
        waiting, seen = self._code_behind(self.answer), set()
        for running, _ in walk_stack(frame):
            if running.f_code in self._is_followed:
                waiting.append((running.f_code, _scope(running)))
        methods = {name.rpartition(".")[2] for name in self.names if "." in name}
        while waiting:
            code, scope = waiting.pop()
            if (code, bool(scope.own)) in seen:
                continue
            seen.add((code, bool(scope.own)))
            if self._names_something(code, scope) or methods & set(code.co_names):
                return True
            waiting += [(each, scope) for each in code.co_consts if isinstance(each, CodeType)]
            for chain in set(_chains(code).values()):
                for value in _values_along(chain, code, scope):
                    waiting += self._code_behind(value)
        return any(self._is_followed.values())

    def _code_behind(self, value: Any) -> list[tuple[CodeType, Scope]]:
        """List the student's code that a function, a class or an instance stands for."""
        classes = (value if isinstance(value, type) else type(value)).__mro__
        members = [value, *(member for each in classes for member in vars(each).values())]
        functions = members + [attribute_of(each, "__wrapped__") for each in members]
        return [
            (each.__code__, Scope({}, ChainMap(each.__globals__, vars(builtins))))
            for each in functions
            if isinstance(each, FunctionType) and self._owns(each.__globals__)
        ]

    def _look_at_answer(self, answer: Any) -> None:
        """The answer may be the forbidden thing under another name, or inherit its work from it."""
        self._look_at(answer, None)
        self._look_at(type(answer), None)
        if isinstance(answer, type):
            for method in ("fit", "predict", "transform"):
                self._look_at(attribute_of(answer, method), None)
        is_own = isinstance(answer, FunctionType) and self._owns(answer.__globals__)
        # Before it runs, so that a slow loop is called a loop, and not a time-out.
        if self.no_loops and is_own and (loop := loop_in(answer.__code__)):
            self._found(LOOPS, loop, None)

    def _look_at_callee(self, frame: FrameType, caller: FrameType) -> None:
        code, module = frame.f_code, str(frame.f_globals.get("__name__"))
        names = [name for name in self.names if covers_code(name, code, module)]
        if names and code.co_name not in CALLED_BY_PYTHON:
            self._found(names[0], f"`{code.co_qualname.partition('.')[0]}`", caller)
        else:
            self._cleared.add(code)

    def _look_at(self, value: Any, frame: FrameType | None) -> bool:
        if name := self._name_covering(value):
            self._found(name, f"`{getattr(value, '__name__', name)}`", frame)
        return bool(name)

    def _name_covering(self, value: Any) -> str:
        if self.no_loops and isinstance(value, np.ufunc) and "vectorized" in value.__name__:
            return "numpy.frompyfunc"
        return next((name for name in self.names if covers(name, value)), "")

    def _names_something(self, code: CodeType, scope: Scope) -> bool:
        packages = {name.partition(".")[0] for name in self.names}
        imports = (s.argval for s in dis.get_instructions(code) if s.opname == "IMPORT_NAME")
        if any(module.partition(".")[0] in packages for module in imports):
            return True
        return self._any_forbidden(set(_chains(code).values()), code, scope)

    def _line_names_something(self, frame: FrameType) -> bool:
        code, line = key = frame.f_code, frame.f_lineno
        if key not in self._is_line_followed:
            steps = {n for a, b, at in code.co_lines() if at == line for n in range(a, b)}
            chains = {chain for start, chain in _chains(code).items() if start in steps}
            self._is_line_followed[key] = self._any_forbidden(chains, code, _scope(frame))
        return self._is_line_followed[key]

    def _any_forbidden(self, chains: set[tuple[str, ...]], code: CodeType, scope: Scope) -> bool:
        values = (value for chain in chains for value in _values_along(chain, code, scope))
        return any(map(self._name_covering, values))

    def _owns(self, names: dict[str, Any]) -> bool:
        """Tell whether code with these global names is the student's."""
        module = names.get("__name__")
        if module not in self._is_own:
            package, file = str(module).partition(".")[0], str(names.get("__file__"))
            is_library = package in sys.stdlib_module_names or "-packages" in file
            is_helper = bool(self.rule.helpers) and package.startswith(self.rule.helpers)
            is_ours = is_helper or package in ("autograder", "None")
            self._is_own[module] = module == "__main__" or not (is_library or is_ours)
        return self._is_own[module]

    def _found(self, name: str, what: str, frame: FrameType | None) -> None:
        caller = frame
        while caller and caller.f_code not in self.answers:
            if caller.f_code in self.ours:
                return
            caller = caller.f_back
        place = frame.f_code.co_qualname.partition(".<")[0] if frame else "<"
        who = "Your code" if place.startswith("<") else f"`{place}`"
        if name in self.rule.names and name != LOOPS:
            what = f"`{name}`" if name.endswith(what.strip("`")) else f"{what} from `{name}`"
            message, id = f"{who} uses {what}, which this exercise does not allow.", NOT_ALLOWED
        else:
            what = what if name == LOOPS else f"`{name}`, which is a loop by another name"
            message, id = f"{who} uses {what}. This exercise allows no loops.", USES_A_LOOP
        self.broken = self.broken or Wrong(message, id)


@lru_cache(1000)
def _chains(code: CodeType) -> dict[int, tuple[str, ...]]:
    """Find each dotted name that the code reads, such as `np.linalg.inv`, by its first step."""
    chains: dict[int, tuple[str, ...]] = {}
    start, prefix = None, None
    for step in dis.get_instructions(code):
        if step.opname == "EXTENDED_ARG":  # Python reports this in place of the step that follows
            prefix = step.offset if prefix is None else prefix
            continue
        if step.opname.startswith(LOADS_A_NAME):
            start = step.offset if prefix is None else prefix
            chains[start] = step.argval[-1:] if isinstance(step.argval, tuple) else (step.argval,)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and start is not None:
            chains[start] += (step.argval,)
        else:
            start = None
        prefix = None
    return chains


def _scope(frame: FrameType) -> Scope:
    return Scope(frame.f_locals, ChainMap(frame.f_globals, frame.f_builtins))


def _values_along(chain: tuple[str, ...], code: CodeType, scope: Scope) -> list[Any]:
    """List what `np`, `np.add` and `np.add.reduce` stand for, in that scope."""
    first = chain[0]
    is_local = first in code.co_varnames + code.co_cellvars + code.co_freevars
    scopes = [scope.own] if is_local else [scope.own, scope.outer]
    value = next((names[first] for names in scopes if first in names), None)
    return [reduce(attribute_of, chain[1:end], value) for end in range(1, len(chain) + 1)]
