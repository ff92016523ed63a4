"""Proves a claim about sums for every size at once.

The terms at the indices that the claim names are set apart. What is left of a sum is multiplied
out and split by linearity, and each piece, such as the sum of `y_i^2`, is then one unknown number.
More is learnt about these by comparing term by term, at one position that stands for all the rest.
"""

import operator
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations

from .notation import Claim, Language, Term, indices_in, placings
from .polynomials import Polynomial, Unwieldy, number, unknown
from .solver import Undecided, solve

ANY = "*"  # the position that stands for each of those that are not set apart
HOLDS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge, "<": operator.lt}
HOLDS |= {">": operator.gt, "distinct": operator.ne}
MOST_COMPARISONS = 12
Statement = tuple[Polynomial, str]  # how it compares with 0


class Layout:
    """A layout says which indices coincide, and whether there are positions besides theirs."""

    def __init__(
        self, language: Language, at: Mapping[str, str], has_rest: bool, split: bool = True
    ) -> None:
        self.language, self.at, self.has_rest, self.split = language, at, has_rest, split
        self.apart = sorted(set(at.values()))
        self.size_name = f"|{language.size}|"
        self.size = unknown(self.size_name) if has_rest else number(len(self.apart))
        self.rest = self.size - number(len(self.apart))
        self.rules: list[tuple[str, Polynomial]] = []  # equations that hold at ANY
        self.pieces: dict[str, Polynomial] = {}  # each unknown sum, and what it adds up
        self.written: list[Polynomial] = []  # what each sum adds up, before it is split

    def value(self, term: Term, here: str) -> Polynomial:
        """Multiply the term out, with the running index at the position `here`."""
        if term.kind == "number":
            return number(term.value)
        if term.kind == "name":
            return self.size if term.name == self.language.size else unknown(f"|{term.name}|")
        if term.kind == "entry":
            position = here if term.index == self.language.index else self.at[term.index]
            return unknown(f"|{term.name} {position}|")
        if term.kind == "sum":
            body, left_out = term.parts[0], self.at.get(term.index)
            apart = (self.value(body, place) for place in self.apart if place != left_out)
            return sum(apart, self.total(self.value(body, ANY)) if self.has_rest else number(0))
        first = self.value(term.parts[0], here)
        if len(term.parts) == 1:
            return -first if term.kind == "neg" else first ** int(term.value)
        if term.kind == "/":
            return first * self._inverse(term.parts[1], here)
        operation = {"+": operator.add, "-": operator.sub, "*": operator.mul}[term.kind]
        return operation(first, self.value(term.parts[1], here))

    def _inverse(self, term: Term, here: str) -> Polynomial:
        if term.kind == "^":
            return self._inverse(term.parts[0], here) ** int(term.value)
        if term.kind == "*":
            return self._inverse(term.parts[0], here) * self._inverse(term.parts[1], here)
        return self.value(term, here) ** -1

    def gap(self, claim: Claim, here: str) -> Polynomial:
        return self.value(claim.left, here) - self.value(claim.right, here)

    def total(self, body: Polynomial) -> Polynomial:
        """Add up `body` over the positions that are not set apart."""
        body = body.replaced(self.rules)
        self.written.append(body)
        if not self.split and any(_varies(name) for p, _ in body.terms for name, _ in p):
            power = min(dict(product).get(self.size_name, 0) for product, _ in body.terms)
            body *= self.size**-power
            lead = number(body.terms[0][1])
            return lead * self.size**power * self._piece(body * lead**-1)
        total = number(0)
        for product, factor in body.terms:
            varying = tuple(each for each in product if _varies(each[0]))
            fixed = Polynomial(((tuple(e for e in product if e not in varying), factor),))
            piece = Polynomial(((varying, factor / factor),))
            total += fixed * (self._piece(piece) if varying else self.rest)
        return total

    def _piece(self, body: Polynomial) -> Polynomial:
        name = "|sum " + str(body).replace("|", "'") + "|"
        self.pieces[name] = body
        return unknown(name)


class Argument:
    """An argument holds what is given and what is claimed, in one layout."""

    def __init__(self, layout: Layout, given: Sequence[Claim], claim: Claim) -> None:
        self.layout, self.relation = layout, claim.relation
        index = layout.language.index
        general = [c for c in given if c.unless or c.has_free(index)]
        self.termwise: list[Statement] = []
        if layout.has_rest:
            for fact in general:
                self._assume_at_any(fact)
        self.gap = layout.gap(claim, layout.at.get(index, ""))
        self.claimed = list(layout.written)
        self.known = [(layout.gap(c, ""), c.relation) for c in given if c not in general]
        self.known += [
            (layout.gap(fact, place), fact.relation)
            for fact in general
            for place in layout.apart
            if place != layout.at.get(fact.unless)
        ]
        self.known += [(layout.total(gap), relation) for gap, relation in self.termwise]
        if layout.has_rest:
            least = max(len(layout.apart) + 1, layout.language.smallest)
            self.known.append((layout.size - number(least), ">="))
        self.reduced = self._substituted()

    def _assume_at_any(self, fact: Claim) -> None:
        """Note a fact that holds term by term. An equation also becomes a rule to rewrite by."""
        gap = self.layout.gap(fact, ANY)
        self.termwise.append((gap, fact.relation))
        if fact.relation == "=":
            rule = gap.replaced(self.layout.rules).solved(_varies)
            if rule:
                self.layout.rules.append(rule)

    def _substituted(self) -> Polynomial:
        gaps = [self.gap, *(gap for gap, _ in self.known)]
        divisors = {self.layout.size_name, *(name for gap in gaps for name in gap.divisors)}

        def preference(name: str) -> int:
            if name in divisors:
                return 1
            return 2 if name in self.layout.pieces else 3

        rules: list[tuple[str, Polynomial]] = []
        for gap, relation in self.known:
            if relation == "=" and (rule := gap.replaced(rules).solved(preference)):
                rules.append(rule)
        return self.gap.replaced(rules)

    def by_substitution(self) -> bool:
        value = self.reduced.constant
        return value is not None and HOLDS[self.relation](value, 0)

    def by_linearity(self) -> bool:
        return self._shows(self.known, self.gap, self.relation)

    def term_by_term(self) -> bool:
        if not self.layout.has_rest:
            return False
        known = self.known + self.termwise
        relations = (">", "<") if self.relation == "distinct" else (self.relation,)
        for gap in dict.fromkeys([self.gap, self.reduced]):
            if any(self._shows(known, self._one_term(gap), relation) for relation in relations):
                return True
        bodies = list(dict.fromkeys(self.claimed))
        bodies += [a - b for a, b in combinations(bodies, 2)]
        bodies += [*self.layout.written, *self.layout.pieces.values()]
        learnt = []
        for body in [b for b in dict.fromkeys(bodies) if b.constant is None][:MOST_COMPARISONS]:
            for weak, strict in ((">=", ">"), ("<=", "<")):
                if self._shows(known, body, weak):
                    sign = strict if self._shows(known, body, strict) else weak
                    learnt.append((self.layout.total(body), sign))
        return bool(learnt) and self._shows(self.known + learnt, self.gap, self.relation)

    def _one_term(self, gap: Polynomial) -> Polynomial:
        """Build an expression at ANY whose mean over the positions is `gap`."""
        result, layout = number(0), self.layout
        for product, factor in gap.terms:
            term = Polynomial(((product, factor),))
            if name := next((n for n, power in product if power == 1 and n in layout.pieces), ""):
                term = term.replaced([(name, layout.rest * layout.pieces[name])])
            result += term
        return result

    def _shows(self, known: Sequence[Statement], gap: Polynomial, relation: str) -> bool:
        divisors = sorted({name for each, _ in [*known, (gap, "")] for name in each.divisors})
        statements = [f"(distinct {name} 0.0)" for name in divisors]
        statements += [self._text(*statement) for statement in known]
        with suppress(Undecided):
            return solve((*statements, f"(not {self._text(gap, relation)})")) is None
        return False

    def _text(self, gap: Polynomial, relation: str) -> str:
        for name, power in gap.divisors.items():
            keeps_sign = relation in ("=", "distinct") or name == self.layout.size_name
            gap *= unknown(name) ** (power if keeps_sign else power + power % 2)
        return f"({relation} {gap} 0.0)"


@lru_cache(maxsize=4096)
def proves(
    language: Language, given: tuple[Claim, ...], claim: Claim, rules: int = 3, split: bool = True
) -> bool:
    """Tell whether the claim follows for every size. No divisor in the claim may be zero.

    `rules` is how many of the three ways to try, cheapest first. Without `split`, each sum stays
    as it was written.
    """
    ways = (Argument.by_substitution, Argument.by_linearity, Argument.term_by_term)[:rules]
    with suppress(Unwieldy):
        cases = (Argument(each, given, claim) for each in _layouts(language, given, claim, split))
        return all(any(way(case) for way in ways) for case in cases)
    return False


@lru_cache(maxsize=4096)
def multiplied_out(language: Language, term: Term) -> object:
    """Put a term in a standard form. Two terms with the same form are equal by algebra."""
    layout = Layout(language, {}, has_rest=True)

    def rewritten(term: Term) -> Term:
        if term.kind == "entry" and term.index != language.index:
            return Term("name", name=f"{term.name}_{term.index}")
        if term.kind == "sum" and term.index:
            whole = Term("sum", term.parts)
            return rewritten(Term("-", (whole, term.parts[0].at(language.index, term.index))))
        return term.with_parts(map(rewritten, term.parts))

    with suppress(Unwieldy):
        return layout.value(rewritten(term), language.index)
    return term


def _layouts(
    language: Language, given: Sequence[Claim], claim: Claim, split: bool
) -> Iterator[Layout]:
    indices = indices_in(language, given, claim)
    for placed in placings(len(indices), len(indices)):
        at = dict(zip(indices, map(str, placed), strict=True))
        if not claim.unless or at[claim.unless] != at[language.index]:
            yield Layout(language, at, has_rest=True, split=split)
            if len(set(placed)) >= language.smallest:
                yield Layout(language, at, has_rest=False)


def _varies(name: str) -> bool:
    return f" {ANY}|" in name
