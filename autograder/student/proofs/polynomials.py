"""Multiplies expressions out, so that two spellings of one expression look the same."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

# Unknowns and their powers, which may be negative. An unknown is its own text in z3's language.
Product = tuple[tuple[str, int], ...]
MOST_PRODUCTS = 20_000


class Unwieldy(Exception):
    """The expression is too large to multiply out, or divides by a plain zero."""


@dataclass(frozen=True)
class Polynomial:
    terms: tuple[tuple[Product, Fraction], ...] = ()

    @staticmethod
    def of(terms: Iterable[tuple[Product, Fraction]]) -> "Polynomial":
        added: dict[Product, Fraction] = {}
        for product, factor in terms:
            added[product] = added[product] + factor if product in added else factor
        return Polynomial(tuple(sorted(term for term in added.items() if term[1])))

    def __add__(self, other: "Polynomial") -> "Polynomial":
        return Polynomial.of(self.terms + other.terms)

    def __neg__(self) -> "Polynomial":
        return Polynomial(tuple((product, -factor) for product, factor in self.terms))

    def __sub__(self, other: "Polynomial") -> "Polynomial":
        return self + -other

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        if len(self.terms) * len(other.terms) > MOST_PRODUCTS:
            raise Unwieldy
        return Polynomial.of((_times(p, q), a * b) for p, a in self.terms for q, b in other.terms)

    def __pow__(self, power: int) -> "Polynomial":
        if power < 0:
            return self._inverse() ** -power
        if power == 0:
            return number(1)
        if power == 1:
            return self
        return self * self ** (power - 1)

    def _inverse(self) -> "Polynomial":
        if not self.terms:
            raise Unwieldy
        product, factor = self.terms[0]
        if len(self.terms) > 1:
            product = ((str(self * number(1 / factor)), 1),)
        return Polynomial(((tuple((name, -power) for name, power in product), 1 / factor),))

    def __str__(self) -> str:
        terms = (
            f"(* {numeral(factor)} {' '.join(_power_text(*each) for each in product)})"
            if product
            else numeral(factor)
            for product, factor in self.terms
        )
        return f"(+ 0.0 {' '.join(terms)})" if self.terms else "0.0"

    @property
    def constant(self) -> Fraction | None:
        """Give the polynomial's value, or None if it has an unknown."""
        if any(product for product, _ in self.terms):
            return None
        return self.terms[0][1] if self.terms else Fraction(0)

    @property
    def divisors(self) -> dict[str, int]:
        """Map each unknown that the polynomial divides by to the highest such power."""
        found: dict[str, int] = {}
        for product, _ in self.terms:
            for name, power in product:
                if power < 0:
                    found[name] = max(found.get(name, 0), -power)
        return found

    def replaced(self, rules: Sequence[tuple[str, "Polynomial"]]) -> "Polynomial":
        """Put each rule's value in place of its unknown, one rule after another."""
        result = self
        for name, value in rules:
            terms: list[tuple[Product, Fraction]] = []
            for product, factor in result.terms:
                power = dict(product).get(name, 0)
                if power > 0 or (power and len(value.terms) == 1):
                    others = Polynomial(((_times(product, ((name, -power),)), factor),))
                    terms += (others * value**power).terms
                else:
                    terms.append((product, factor))
            result = Polynomial.of(terms)
        return result

    def solved(self, preference: Callable[[str], int]) -> tuple[str, "Polynomial"] | None:
        """Solve `self = 0` for the most preferred unknown, and return its name and value.

        An unknown with a preference of 0 is never picked. Return None if none can be solved for.
        """
        uses = [name for product, _ in self.terms for name, _ in product]
        choices = [
            (preference(name), name, product, factor)
            for product, factor in self.terms
            for name, power in product
            # Only a divisor is known not to be zero, so nothing else may stand beside it.
            if power == 1
            and uses.count(name) == 1
            and preference(name)
            and all(other == name or its_power < 0 for other, its_power in product)
        ]
        if not choices:
            return None
        _, name, product, factor = max(choices)
        own = Polynomial(((product, factor),))
        return name, (own - self) * own**-1 * unknown(name)


def number(value: Fraction | int) -> Polynomial:
    return Polynomial.of([((), Fraction(value))])


def unknown(name: str) -> Polynomial:
    return Polynomial(((((name, 1),), Fraction(1)),))


def numeral(value: Fraction) -> str:
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def _power_text(name: str, power: int) -> str:
    return " ".join([name if power > 0 else f"(/ 1.0 {name})"] * abs(power))


def _times(first: Product, second: Product) -> Product:
    if not (first and second):
        return first or second
    powers = dict(first)
    for name, power in second:
        powers[name] = powers.get(name, 0) + power
    return tuple(sorted(each for each in powers.items() if each[1]))
