"""Decides claims over the reals with z3, with every sum written out for a few sizes."""

import threading
import traceback
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import z3

from .notation import Claim, Language, Term

SIZES = (3, 2, 5)  # three first: it gives the most telling counterexamples
# Effort is counted in z3's own steps, so that a verdict does not depend on the machine's load.
EFFORT = 300_000
BACKSTOP_MS = 20_000
ZERO = Term("number")
_one_at_a_time = threading.Lock()  # z3's context is shared


class Undecided(Exception):
    """The solver gave up. That is never a proof."""


@dataclass(frozen=True)
class World:
    """A size, and a position for each index."""

    language: Language
    size: int
    at: tuple[tuple[str, int], ...]

    def moved(self, position: int) -> "World":
        at = dict(self.at) | {self.language.index: position}
        return World(self.language, self.size, tuple(at.items()))

    def all_but(self, index: str) -> list["World"]:
        return [
            self.moved(place) for place in range(self.size) if place != dict(self.at).get(index)
        ]

    def variables(self, symbol: str) -> list[str]:
        family = symbol.removesuffix(f"_{self.language.index}")
        return (
            [f"|{symbol}|"] if family == symbol else [f"|{family} {p}|" for p in range(self.size)]
        )

    def term(self, term: Term) -> str:
        match term.kind:
            case "number":
                return f"(/ {term.value.numerator}.0 {term.value.denominator}.0)"
            case "name":
                return f"{self.size}.0" if term.name == self.language.size else f"|{term.name}|"
            case "entry":
                return f"|{term.name} {dict(self.at)[term.index]}|"
            case "sum":
                return (
                    f"(+ 0.0 {' '.join(w.term(term.parts[0]) for w in self.all_but(term.index))})"
                )
            case "^":
                return f"(* 1.0 {' '.join([self.term(term.parts[0])] * int(term.value))})"
        operator = "-" if term.kind == "neg" else term.kind
        return f"({operator} {' '.join(map(self.term, term.parts))})"

    def claim(self, claim: Claim) -> str:
        return f"({claim.relation} {self.term(claim.left)} {self.term(claim.right)})"

    def assume(self, claims: Sequence[Claim]) -> list[str]:
        return list(dict.fromkeys(w.claim(c) for c in claims for w in self.all_but(c.unless)))


@dataclass(frozen=True)
class Counterexample:
    world: World
    values: Mapping[str, list[Fraction]]
    left: Fraction
    right: Fraction


def worlds(language: Language) -> Iterator[World]:
    """Nothing in the notation tells one position from another, so only coincidences matter."""
    for size in SIZES:
        placings: list[tuple[int, ...]] = [()]
        for _ in (*language.named, language.index):
            placings = [
                (*placed, place)
                for placed in placings
                for place in reversed(range(min(max(placed, default=-1) + 2, size)))
            ]
        for placed in placings:
            yield World(
                language, size, tuple(zip((*language.named, language.index), placed, strict=True))
            )


@lru_cache(maxsize=4096)
def refute(
    language: Language, given: tuple[Claim, ...], claim: Claim, plain_values: bool = False
) -> Counterexample | None:
    """A case in which `given` holds and `claim` fails; None when there is none at any size.

    A claim's relation may also be "distinct". `plain_values` tries only homely numbers.
    """
    tried = set()
    for world in worlds(language):
        assertions = [*world.assume(given), f"(not {world.claim(claim)})"]
        if plain_values:
            assertions += [
                _one_of(variable, symbol.values)
                for name, symbol in language.symbols.items()
                for variable in world.variables(name)
            ]
        if (key := tuple(assertions)) not in tried:
            tried.add(key)
            if found := _solve(world, assertions, claim):
                return found
    return None


def _one_of(variable: str, values: Sequence[int]) -> str:
    choices = " ".join(f"(= {variable} {value}.0)" for value in values)
    return f"(or {choices})" if values else f"(>= {variable} 0.0)"


def _solve(world: World, assertions: list[str], claim: Claim) -> Counterexample | None:
    # Freeing a z3 object writes to the shared context too, so none may outlive the lock.
    with _one_at_a_time:
        try:
            return _ask_z3(world, assertions, claim)
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)
            raise


def _ask_z3(world: World, assertions: list[str], claim: Claim) -> Counterexample | None:
    symbols = {name: world.variables(name) for name in world.language.symbols}
    declared = "".join(f"(declare-const {v} Real)" for named in symbols.values() for v in named)
    formulas = z3.parse_smt2_string(declared + "".join(f"(assert {a})" for a in assertions))
    # Most links fall to substitution and multiplying out; nlsat decides the rest.
    expand = z3.With("simplify", som=True, som_blowup=1000, arith_lhs=True)
    solver = z3.Then("simplify", "solve-eqs", expand, "qfnra-nlsat").solver()
    # Left to z3, Ctrl-C would be swallowed and leave a valid step undecided.
    solver.set("rlimit", EFFORT, "timeout", BACKSTOP_MS, "ctrl_c", False)
    solver.add(formulas)
    verdict = solver.check()
    if verdict == z3.unsat:
        return None
    if verdict != z3.sat:
        raise Undecided
    model = solver.model()

    def value(text: str) -> Fraction:
        term = z3.parse_smt2_string(f"{declared}(assert (= {text} 0.0))")[0].arg(0)
        number = model.eval(term, model_completion=True)
        return (number.approx(8) if z3.is_algebraic_value(number) else number).as_fraction()

    values = {name: [value(v) for v in variables] for name, variables in symbols.items()}
    return Counterexample(
        world, values, value(world.term(claim.left)), value(world.term(claim.right))
    )


def denominators(term: Term) -> Iterator[Claim]:
    """That each denominator is not zero, innermost first. z3 would let x/0 mean anything."""
    for part in term.parts:
        yield from denominators(part)
    if term.kind == "/":
        yield Claim(term.parts[1], "distinct", ZERO)
