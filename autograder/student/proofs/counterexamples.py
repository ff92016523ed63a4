"""Looks for numbers that break a claim, with every sum written out at some size."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Context
from fractions import Fraction
from functools import lru_cache

from .notation import Claim, Given, Language, Symbol, Term, denominators, indices_in, placings
from .polynomials import numeral
from .solver import Undecided, solve

SMALL = (3, 2, 1)  # three first: it gives the most telling counterexamples
CHECKED_UP_TO = 12
SIMPLE_DEGREE = 3  # above this, z3 can take minutes over a dozen unknowns
DIGITS = 6
FAR = (20, 100, 1000, 10**6, 10**12)


@dataclass(frozen=True)
class World:
    """A world has groups of positions that hold equal values, and puts each index in a group."""

    language: Language
    groups: tuple[int, ...]  # how many positions each has
    at: tuple[tuple[str, int], ...]

    def all_but(self, index: str) -> list[tuple[int, "World"]]:
        at = dict(self.at)
        return [
            (count, replace(self, at=tuple((at | {self.language.index: place}).items())))
            for place, count in enumerate(self.groups)
            if place != at.get(index)
        ]

    def variables(self, symbol: str) -> list[str]:
        family = symbol.removesuffix(f"_{self.language.index}")
        if family == symbol:
            return [f"|{symbol}|"]
        return [f"|{family} {place}|" for place in range(len(self.groups))]

    def term(self, term: Term) -> str:
        match term.kind:
            case "number":
                return numeral(term.value)
            case "name":
                is_size = term.name == self.language.size
                return f"{sum(self.groups)}.0" if is_size else f"|{term.name}|"
            case "entry":
                return f"|{term.name} {dict(self.at)[term.index]}|"
            case "sum":
                each = (f"(* {n}.0 {w.term(term.parts[0])})" for n, w in self.all_but(term.index))
                return f"(+ 0.0 0.0 {' '.join(each)})"
            case "^":
                return f"(* 1.0 {' '.join([self.term(term.parts[0])] * int(term.value))})"
        operator = "-" if term.kind == "neg" else term.kind
        return f"({operator} {' '.join(map(self.term, term.parts))})"

    def claim(self, claim: Claim) -> str:
        return f"({claim.relation} {self.term(claim.left)} {self.term(claim.right)})"

    def assume(self, claims: Sequence[Claim]) -> list[str]:
        # A fact that divides by something says that this is not zero.
        claims = [each for claim in claims for each in (*denominators(claim), claim)]
        return list(dict.fromkeys(w.claim(c) for c in claims for _, w in self.all_but(c.unless)))


@dataclass(frozen=True, eq=False)
class Counterexample:
    world: World
    values: Mapping[str, list[Fraction]]
    left: Fraction
    right: Fraction


@lru_cache(maxsize=4096)
def refute(
    language: Language, given: Given, claim: Claim, sizes: tuple[int, ...] = SMALL
) -> Counterexample | None:
    """Look for a case of one of these sizes in which `given` holds and `claim` fails."""
    groupings = [(1,) * size for size in sizes if size >= language.smallest]
    return _search(language, given, claim, groupings)


@lru_cache(maxsize=256)
def refute_larger(language: Language, given: Given, claim: Claim) -> Counterexample | None:
    """Look for a counterexample of each size up to 12, and of some sizes far beyond it."""
    near = range(max(SMALL) + 1, CHECKED_UP_TO + 1)
    written = {int(t.value) + step for t in claim.walk() for step in (0, 1)}
    far = sorted(size for size in {*FAR, *written} if size > CHECKED_UP_TO)
    apart = len(indices_in(language, given, claim))
    if found := _search(language, given, claim, _groupings(near, apart)):
        return found
    # Many different values at once, or a vast size, can be too much for the solver.
    is_simple = max(c.gap.degree for c in (*given, claim)) <= SIMPLE_DEGREE
    searches = [_groupings(far, apart)]
    if is_simple:
        searches.append([(1,) * size for size in near])
    for groupings in searches:
        with suppress(Undecided):
            if found := _search(language, given, claim, groupings):
                return found
    return None


@lru_cache(maxsize=256)
def in_possible_values(given: Given, claim: Claim, found: Counterexample) -> Counterexample | None:
    """Swap a counterexample for one whose values could occur, and are the preferred ones at best.

    Return None if there is no such case to show.
    """
    language, symbols = found.world.language, found.world.language.symbols
    if _is_possible(found) and all(
        v in s.values if s.values else v >= 0 for n, s in symbols.items() for v in found.values[n]
    ):
        return found
    alike = [found.world, *_worlds(language, given, claim, found.world.groups)]
    with_values = [name for name in symbols if symbols[name].values]
    for preferred in (list(symbols), with_values):
        if better := _possible_in(alike, given, claim, preferred):
            return better
    if _is_possible(found):
        return found
    sizes = [size for size in SMALL if size >= language.smallest]
    small = [world for size in sizes for world in _worlds(language, given, claim, (1,) * size)]
    return _possible_in([*alike, *small], given, claim, [])


def _possible_in(
    worlds: Sequence[World], given: Given, claim: Claim, preferred: Sequence[str]
) -> Counterexample | None:
    for world in dict.fromkeys(worlds):
        limits = []
        for name, symbol in world.language.symbols.items():
            for variable in world.variables(name):
                limits += _within_bounds(variable, symbol)
                if name in preferred:
                    limits.append(_preferred(variable, symbol))
        with suppress(Undecided):
            example = _in_world(world, given, claim, limits)
            if example and _is_possible(example):
                return example
    return None


def _is_possible(example: Counterexample) -> bool:
    symbols = example.world.language.symbols
    return all(symbols[n].is_possible(v) for n, values in example.values.items() for v in values)


def _within_bounds(variable: str, symbol: Symbol) -> list[str]:
    ends = zip((">=", "<="), symbol.bounds, strict=True)
    return [f"({relation} {variable} {numeral(end)})" for relation, end in ends if end is not None]


def _preferred(variable: str, symbol: Symbol) -> str:
    choices = " ".join(f"(= {variable} {numeral(Fraction(value))})" for value in symbol.values)
    return f"(or {choices})" if symbol.values else f"(>= {variable} 0.0)"


def _groupings(sizes: Iterable[int], apart: int) -> list[tuple[int, ...]]:
    """Group the positions for each size.

    The named positions stand alone, and the others hold two or three different values.
    """
    groupings = []
    for size in sizes:
        rest = size - apart
        if rest < 0:
            continue
        for parts in ((1, rest - 1), (rest // 2, rest - rest // 2), (1, 1, rest - 2)):
            if min(parts) >= 0:
                groupings.append((1,) * apart + tuple(part for part in parts if part))
    return list(dict.fromkeys(groupings))


def _search(
    language: Language, given: Given, claim: Claim, groupings: Sequence[tuple[int, ...]]
) -> Counterexample | None:
    worlds = (w for groups in groupings for w in _worlds(language, given, claim, groups))
    return next(filter(None, (_in_world(world, given, claim) for world in worlds)), None)


def _worlds(
    language: Language, given: Given, claim: Claim, groups: tuple[int, ...]
) -> Iterator[World]:
    indices = indices_in(language, given, claim)
    for placed in placings(len(indices), len(groups)):
        at = dict(zip(indices, placed, strict=True))
        if not claim.unless or at[claim.unless] != at[language.index]:
            yield World(language, groups, tuple(at.items()))


def _in_world(
    world: World, given: Given, claim: Claim, limits: Sequence[str] = ()
) -> Counterexample | None:
    symbols = world.language.symbols
    variables = [v for name in symbols for v in world.variables(name)]
    whole = tuple(v for name in symbols if symbols[name].whole for v in world.variables(name))
    statements = (*world.assume(given), f"(not {world.claim(claim)})", *limits)
    wanted = (*variables, world.term(claim.left), world.term(claim.gap))
    numbers = solve(statements, wanted)
    if numbers and any(numbers[variables.index(v)].denominator > 1 for v in whole):
        with suppress(Undecided):
            numbers = solve(statements, wanted, whole)
    if numbers is None:
        return None
    values = {
        name: [numbers[variables.index(v)] for v in world.variables(name)] for name in symbols
    }
    # A root is only approximated, so two equal sides are sure to agree only by way of their gap.
    left, gap = numbers[-2:]
    return Counterexample(world, values, left, left - gap)


def describe_example(example: Counterexample, claim: Claim) -> str:
    world, language = example.world, example.world.language
    terms = list(claim.walk())
    used = {t.name if t.kind == "name" else f"{t.name}_{language.index}" for t in terms}
    values = []
    for name, symbol in language.symbols.items():
        is_list = name.endswith(f"_{language.index}")
        if name in used or (symbol.values and is_list):
            label = f"{symbol.words} `{name}`" if symbol.words else f"`{name}`"
            numbers = _listed(example.values[name], world.groups if is_list else (1,))
            values.append(f"{label} = {numbers}")
    size = sum(world.groups)
    if size not in (2, 3):
        values.insert(0, f"`{language.size}` = {size}")
    places, order = dict(world.at), ("first", "second", "third", "fourth", "fifth")
    indices = indices_in(language, (), claim)
    values += [f"`{i}` the {order[places[i]]} {language.item}" for i in sorted(indices)]
    left, right = told_apart(example.left, example.right)
    sides = f"the left side is {left} and the right is {right}"
    if example.left == example.right:
        sides = f"both sides are {left}"
    return f"With {'; '.join(values) or 'any numbers'}: {sides}, so `{claim.relation}` fails."


def told_apart(left: Fraction, right: Fraction) -> tuple[str, str]:
    """Write two numbers, with as many digits as it takes to see any difference between them."""
    digits = DIGITS
    while left != right and _rounded(left, digits) == _rounded(right, digits):
        digits += 1
    if digits == DIGITS:
        return _number(left), _number(right)
    return _rounded(left, digits), _rounded(right, digits)


def _rounded(value: Fraction, digits: int) -> str:
    context = Context(prec=digits)
    return f"{context.divide(value.numerator, value.denominator).normalize(context):f}"


def _listed(values: Sequence[Fraction], counts: Sequence[int]) -> str:
    return ", ".join(
        ", ".join([_number(value)] * count) if count < 7 else f"{_number(value)} ({count} times)"
        for value, count in zip(values, counts, strict=True)
    )


def _number(value: Fraction) -> str:
    is_simple = value.denominator == 1 or (value.denominator < 1000 and abs(value) < 1e6)
    return str(value) if is_simple else _rounded(value, DIGITS)
