"""Lets an author declare an exercise once. `autograder sync` writes its cells from that."""

import inspect
import json
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from types import ModuleType
from typing import Any

from autograder.student.draws import Numbers
from autograder.student.key import Key
from autograder.student.proofs import Theorem
from autograder.student.values import Rules

from . import probe_builders
from .challenge.declared import DeclaredChallenge
from .declared_cell import DeclaredCell
from .declared_code import DeclaredCode
from .examples import Example
from .known import KnownAnswers
from .own_numbers import Drawn, OwnNumbers, know_published, shuffled
from .parts import Part
from .proofs import Proof
from .typed import Choice, Number, Value

DECLARED = "__exercises__"  # the name under which a module keeps its exercises, by id


@dataclass(frozen=True)
class Origin:
    """This says where a call stands at the top level of a file in `solutions`."""

    names: dict[str, Any]  # the file's globals
    end: tuple[int | None, int | None]  # the call's last line and column


@dataclass(eq=False)
class DeclaredValue:
    """This holds a part whose answer is typed in, and what its answer cell should say."""

    part: Part
    model: Any
    about: str = ""  # a comment above it
    working: str = ""  # the model answer as code, where the bare value would teach less
    needs: tuple[str, ...] = ()  # lines of code that must run before the working
    origin: Origin | None = None

    def mistake(self, value: Any, id: str, teaching: str) -> None:
        self.part.known.typed_mistake(value, id, teaching)

    def right(self, value: Any) -> None:
        self.part.known.typed_right(value)


@dataclass(eq=False)
class Declaration:
    """As a decorator, it declares the exercise's one function. Its methods declare any part."""

    id: str
    title: str
    points: float
    hints: Sequence[str]
    module: str
    options: dict[str, Any]
    entries: list[DeclaredCode | DeclaredCell | DeclaredChallenge | DeclaredValue] = field(
        default_factory=list
    )
    self_checks: list[Callable[..., Any]] = field(default_factory=list)
    unmet: list[str] = field(default_factory=list)  # what was insisted on in vain

    def __call__(self, reference: Any) -> DeclaredCode:
        return self.function(reference)

    @property
    def parts(self) -> list[Part]:
        return [entry.part for entry in self.entries]

    def function(self, reference: Any = None, **options: Any) -> Any:
        """Declare a function or a class, judged by its results."""
        if reference is None:
            return lambda reference: self.function(reference, **options)
        return self._code(probe_builders.usual_builder(reference), reference, options)

    def model(self, reference: Any = None, **options: Any) -> Any:
        """Declare a function that returns a model, judged by its predictions and its steps."""
        return self._code(probe_builders.Model, reference, options)

    def plot(self, reference: Any = None, **options: Any) -> Any:
        """Declare a function that draws, judged by the data and the labels of its figure."""
        return self._code(probe_builders.Plot, reference, options)

    def random(self, reference: Any = None, **options: Any) -> Any:
        """Declare a function that draws at random, judged by the distribution of its results."""
        return self._code(probe_builders.Random, reference, options)

    def cell(self, reference: Any = None, **options: Any) -> Any:
        """Declare top-level code, judged by the variables that it leaves."""
        if reference is None:
            return lambda reference: self.cell(reference, **options)
        self.entries.append(declared := DeclaredCell(self, reference, self.options | options))
        return declared

    def challenge(self, reference: Any = None, **options: Any) -> Any:
        """Declare a function that fits a model, judged by the baselines that the model beats."""
        if reference is None:
            return lambda reference: self.challenge(reference, **options)
        if any(isinstance(entry, DeclaredChallenge) for entry in self.entries):
            raise ValueError("an exercise holds one challenge. Give this one its own exercise")
        self.entries.append(declared := DeclaredChallenge(self, reference, self.options | options))
        return declared

    def number(
        self, name: str, expected: Any, *, about: str = "", working: str = "", **options: Any
    ) -> DeclaredValue:
        return self.part(Number(name, expected, **options), expected, about, working)

    def choice(
        self,
        name: str,
        expected: str | Collection[str],
        options: Sequence[str],
        *,
        about: str = "",
        working: str = "",
        weight: float = 1,
        shuffle: bool = False,
        part_marks: bool = False,
    ) -> DeclaredValue:
        choice = Choice(name, expected, options, weight=weight, part_marks=part_marks)
        if not shuffle:
            return self.part(choice, expected, about, working)
        if any(len(option) != 1 for option in choice.options):
            raise ValueError(f"to be shuffled, the options of `{name}` must be single letters")
        letters = f"my_letters({json.dumps(name)}, {json.dumps(''.join(choice.options))})"
        if isinstance(expected, str):
            working = f"{letters}[{json.dumps(expected)}]"
        else:
            working = f"[{letters}[letter] for letter in {json.dumps(sorted(expected))}]"
        declared = self.part(shuffled(choice), expected, about, working)
        declared.needs = ("from autograder.student import my_letters",)
        return declared

    def value(
        self,
        name: str,
        expected: Any,
        *,
        about: str = "",
        working: str = "",
        weight: float = 1,
        tolerance: float | None = None,
        ordered: bool = False,
        ignore_index: bool = False,
    ) -> DeclaredValue:
        rules = Rules(tolerance, ordered, ignore_index, reveal=False)
        part = Value(name, expected, KnownAnswers(), weight, rules)
        declared, caller = self.part(part, expected, about, working), sys._getframe(1)
        if caller.f_code.co_name == "<module>" and (at := inspect.getframeinfo(caller).positions):
            declared.origin = Origin(caller.f_globals, (at.end_lineno, at.end_col_offset))
        return declared

    def own_example(
        self,
        names: Sequence[str],
        model: Any,
        verify: Callable[..., None],
        *,
        about: str = "",
        working: str = "",
        weight: float = 1,
    ) -> DeclaredValue:
        return self.part(Example(names, verify, weight=weight), model, about, working)

    def proof(
        self, name: str, theorem: Theorem, model: str, *, about: str = "", weight: float = 1
    ) -> DeclaredValue:
        return self.part(Proof(name, theorem, weight=weight), model, about)

    def part(self, part: Part, model: Any, about: str = "", working: str = "") -> DeclaredValue:
        """Declare a part of any kind, with its model answer."""
        self.entries.append(declared := DeclaredValue(part, model, about, working))
        return declared

    def own_numbers(self, numbers: Numbers) -> Callable[[Callable[..., None]], None]:
        """Decorate `questions(ask, numbers)`, which declares typed answers on `ask`.

        It is called again for each student's key, with their numbers.
        """
        module, name = numbers.draw.__module__, numbers.draw.__name__
        needs = f"import {module}", f"numbers = {module}.{name}.mine()"

        def declare(questions: Callable[..., None]) -> None:
            self.entries += [
                replace(e, needs=needs) for e in self._drawn(questions, numbers).values()
            ]

        return declare

    def insist(self, holds: Any, what: str) -> None:
        """State, inside `own_numbers`, what the lesson needs. The audit tries it on each key."""
        if not holds:
            self.unmet.append(what)

    def _drawn(self, questions: Callable[..., None], numbers: Numbers) -> dict[str, DeclaredValue]:
        """Declare the questions on these numbers, and return their answers by label."""

        @lru_cache(maxsize=16)
        def asked(key: Key) -> Declaration:
            ask = replace(self, entries=[], self_checks=[], unmet=[])
            questions(ask, numbers.of(key))
            if key.term is not None:
                for label, entry in ask._typed().items():
                    know_published(entry.part, published[label].model)
            return ask

        def draw(label: str, key: Key) -> Drawn:
            return asked(key)._typed()[label].part, asked(key).unmet

        def declare_on(label: str, generator: ModuleType) -> Any:
            return self._drawn(questions, getattr(generator, numbers.draw.__name__))[label].part

        published, drawn = asked(Key())._typed(), {}
        for label, entry in published.items():
            if not entry.working:
                raise ValueError(f"`{label}` needs a `working=` that uses `numbers`")
            part = OwnNumbers(entry.part, partial(draw, label), partial(declare_on, label))
            drawn[label] = replace(entry, part=part)
        return drawn

    def _typed(self) -> dict[str, DeclaredValue]:
        typed = {e.part.label: e for e in self.entries if isinstance(e, DeclaredValue)}
        if len(typed) < len(self.entries) or any(part.shuffled for part in self.parts):
            raise ValueError("declare functions and shuffled choices outside `own_numbers`")
        return typed

    def self_check(self, check: Callable[..., Any]) -> Callable[..., Any]:
        """Add a public check by property. Its parameters' names select the student's answers."""
        self.self_checks.append(check)
        return check

    def _code(
        self, builder: type[probe_builders.Results], reference: Any, options: dict[str, Any]
    ) -> Any:
        if reference is None:
            return lambda reference: self._code(builder, reference, options)
        declared = DeclaredCode(self, reference, builder, self.options | options)
        self.entries.append(declared)
        return declared


def exercise(
    title: str, *, points: float, hints: Sequence[str] = (), id: str = "", **options: Any
) -> Declaration:
    """Declare an exercise. Its id is the name of its file, unless `id` says otherwise.

    `options`, such as `tolerance`, hold for each of its functions.
    """
    names = sys._getframe(1).f_globals
    id = id or names["__name__"].rpartition(".")[2]
    if id in (declared := names.setdefault(DECLARED, {})):
        raise ValueError(f"this file declares several exercises, so give {title!r} an `id=`")
    if isinstance(hints, str) or not points > 0:
        raise ValueError(f"{title!r} needs `points` above zero, and its `hints` as a list")
    declared[id] = Declaration(id, title, points, hints, names["__name__"], options)
    return declared[id]


def declared_in(module: ModuleType) -> dict[str, Declaration]:
    return vars(module).get(DECLARED, {})
