"""Defines what a proof is made of: names, expressions and claims."""

import difflib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

RELATIONS = ("=", "<=", ">=", "<", ">")


class Slip(Exception):
    """A line is not in the notation. The message suggests what was meant."""


@dataclass(frozen=True)
class Symbol:
    """A symbol is a name that a proof may use.

    `words` names it in a counterexample, which prefers to give it one of `values`. A symbol that is
    `whole` is a count, which a counterexample may not make a fraction or negative. Nor does one
    show a value below `least` or above `most`. A proof cannot use those bounds.
    """

    meaning: str
    words: str = ""
    values: Sequence[int] = ()
    whole: bool = False
    least: float | None = None
    most: float | None = None

    @property
    def bounds(self) -> tuple[Fraction | None, Fraction | None]:
        least = 0 if self.whole and self.least is None else self.least
        low, high = (None if end is None else Fraction(str(end)) for end in (least, self.most))
        return low, high

    def is_possible(self, value: Fraction) -> bool:
        least, most = self.bounds
        if self.whole and value.denominator > 1:
            return False
        return (least is None or value >= least) and (most is None or value <= most)


@dataclass(frozen=True)
class Term:
    """A term is an expression, as a tree.

    Its `kind` is an operator, "neg", "number", "name", "entry" (as in n_k) or "sum".
    """

    kind: str
    parts: tuple["Term", ...] = ()
    name: str = ""
    index: str = ""  # of an entry; in a sum, the index that is left out
    value: Fraction = Fraction(0)

    def walk(self) -> Iterator["Term"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def with_parts(self, parts: Iterable["Term"]) -> "Term":
        return replace(self, parts=tuple(parts))

    def has_free(self, index: str) -> bool:
        """Tell whether the index is used outside every sum."""
        if self.kind == "sum":
            return False
        return self.index == index or any(part.has_free(index) for part in self.parts)

    def at(self, index: str, named: str) -> "Term":
        """Put the index `named` wherever the running index is free."""
        if self.kind == "sum":
            return self
        if self.index == index:
            return replace(self, index=named)
        return self.with_parts(part.at(index, named) for part in self.parts)

    @property
    def degree(self) -> int:
        degrees = [part.degree for part in self.parts]
        if self.kind == "^":
            return max(degrees[0], 1) * max(int(self.value), 1)
        if self.kind in ("*", "/"):
            return sum(degrees)
        return max(degrees, default=0 if self.kind == "number" else 1)


@dataclass(frozen=True)
class Claim:
    """A claim relates two terms, for every value of the running index but the one in `unless`."""

    left: Term
    relation: str
    right: Term
    unless: str = ""

    @property
    def gap(self) -> Term:
        return Term("-", (self.left, self.right))

    def walk(self) -> Iterator[Term]:
        yield from self.left.walk()
        yield from self.right.walk()

    def has_free(self, index: str) -> bool:
        return self.gap.has_free(index)


Given = tuple[Claim, ...]


@dataclass(frozen=True, eq=False)
class Language:
    """A language holds the names of one theorem.

    A symbol that ends in `_<index>` has one entry for each class or row.
    """

    symbols: Mapping[str, Symbol]
    index: str
    size: str  # the name of how many there are
    item: str  # what the index counts, such as "class"
    named: Mapping[str, str] = field(default_factory=dict)  # particular indices, and their meanings
    smallest: int = 1  # size

    def terms(self) -> dict[str, Term]:
        terms = {self.size: Term("name", name=self.size)}
        for name in self.symbols:
            family = name.removesuffix(f"_{self.index}")
            if family == name:
                terms[name] = Term("name", name=name)
            else:
                for index in (self.index, *self.named):
                    terms[f"{family}_{index}"] = Term("entry", name=family, index=index)
        return terms


def indices_in(language: Language, given: Sequence[Claim], claim: Claim) -> list[str]:
    """List the indices that stand for one position each when the claim is judged."""
    claims = (*given, claim)
    used = {term.index for each in claims for term in each.walk()}
    used |= {each.unless for each in claims}
    indices = [name for name in language.named if name in used]
    if claim.unless or claim.has_free(language.index):
        indices.append(language.index)
    return indices


def placings(indices: int, positions: int) -> list[tuple[int, ...]]:
    """List the different ways to put the indices at positions.

    Nothing in the notation tells one position from another, so only coincidences matter.
    """
    found: list[tuple[int, ...]] = [()]
    for _ in range(indices):
        found = [
            (*placed, place)
            for placed in found
            for place in reversed(range(min(max(placed, default=-1) + 2, positions)))
        ]
    return found


def denominators(claim: Claim) -> Iterator[Claim]:
    """Claim that each denominator is not zero, innermost first. z3 would let x/0 mean anything."""

    def inside(term: Term, unless: str) -> Iterator[Claim]:
        for part in term.parts:
            yield from inside(part, term.index if term.kind == "sum" else unless)
        if term.kind == "/":
            yield Claim(term.parts[1], "distinct", Term("number"), unless)

    return inside(claim.gap, claim.unless)


def suggest(word: str, known: Mapping[str, object]) -> str:
    alike = [
        name for name in known if name.lower().replace("_", "") == word.lower().replace("_", "")
    ]
    if close := alike or difflib.get_close_matches(word[:30], list(known), n=1, cutoff=0.7):
        return "Did you mean " + " or ".join(f"`{name}`" for name in close) + "?"
    return "You can use " + ", ".join(f"`{name}`" for name in known) + "."
