"""Reads expressions from an allow-list. They are never evaluated as code."""

import re
from fractions import Fraction
from functools import lru_cache

from .conditions import (
    EXCEPTIONS,
    OPENERS,
    Condition,
    starts_condition,
    take_condition,
    unreadable_condition,
)
from .notation import RELATIONS, Claim, Language, Slip, Term, suggest
from .spelling import in_plain_spelling

NUMBER = re.compile(r"[0-9]*\.?[0-9]+")
TOKEN = re.compile(r"[0-9]*\.?[0-9]+|[A-Za-z][A-Za-z0-9_]*|\\[A-Za-z]+|<=|>=|!=|=<|=>|\S")
MOST_TOKENS, DEEPEST, HIGHEST_POWER, HIGHEST_DEGREE, MOST_DIGITS = 150, 12, 4, 12, 8
CLOSING = {"(": ")", "[": "]", "{": "}"}
ADVICE = {
    "mean": "Write a mean as `sum(...) / n`.",
    "=<": "Write `<=`.",
    "=>": "Write `>=`, or start a new line for the next step.",
}
Factor = tuple[str, Term]  # with the `*` or `/` before it


@lru_cache(maxsize=64)
def spellings(language: Language) -> dict[str, str]:
    """Map each way to write a name to that name. One that could mean two names is left out."""
    known = language.terms()
    meanings: dict[str, set[str]] = {}
    for name in known:
        ways = {name.replace("_", ""), re.sub("(?<=[^_])bar$", "_bar", name)}
        if len(name) > 3:
            ways |= {name.lower(), name.upper()}
        for way in ways:
            meanings.setdefault(way, set()).add(name)
    clear = {way: min(names) for way, names in meanings.items() if len(names) == 1}
    return clear | {name: name for name in known}


def names_in(word: str, language: Language) -> list[str]:
    """Split a word such as `n_kR_k` into its names. A word with anything else gives none."""
    ways = spellings(language)
    if word in ways:
        return [ways[word]]
    pattern = "|".join(map(re.escape, sorted([*ways, "sum"], key=len, reverse=True)))
    pieces = re.findall(pattern, word)
    return [ways.get(piece, piece) for piece in pieces] if "".join(pieces) == word else []


def unclosed_brackets(text: str) -> list[str]:
    return [start for start, end in CLOSING.items() if text.count(start) > text.count(end)]


def parse_claim(text: str, language: Language) -> Claim:
    parser = Parser(in_plain_spelling(text), language)
    left, relation, right = parser.expression(), parser.relation(), parser.expression()
    condition = parser.condition()
    parser.finish()
    return condition.applied_to(Claim(left, relation, right), language.index)


class Parser:
    def __init__(self, text: str, language: Language) -> None:
        self.language, self.known = language, language.terms()
        self.depth = self.sums = 0
        self.has_free_index = False  # so far in the line
        self.in_doubt = False  # whether a person might read the line in another way
        # `sum(x)` is a function. `sum_k x` and `sum x` are the sign, which runs on over a product.
        text = re.sub(r"(?<![A-Za-z_])(?:[sS]um|SUM)(?=[_\s])", " Σ", text)
        text = re.sub(r"\b(?:Sum|SUM)\b", "sum", text)
        text = re.sub(r"\b([A-Za-z]+)_?[\[(]\s*(\w+)\s*[\])]", self._subscripted, text)
        self.tokens = [
            piece for token in TOKEN.findall(text) for piece in names_in(token, language) or [token]
        ]
        if len(self.tokens) > MOST_TOKENS:
            raise Slip(f"This line has more than {MOST_TOKENS} symbols. Take a smaller step.")
        self.unclosed = unclosed_brackets(text)

    def _subscripted(self, found: re.Match[str]) -> str:
        """Read `n[k]` as `n_k` and `MSE(c)` as `MSE_c`, unless it could be a product."""
        name = f"{found[1]}_{found[2]}"
        is_product = found[1] in self.known and found[2] in self.known
        return f"{name} " if name in self.known and not is_product else found[0]

    @property
    def next(self) -> str:
        return self.tokens[0] if self.tokens else ""

    def take(self, *wanted: str) -> str:
        return self.tokens.pop(0) if self.next and self.next in wanted else ""

    def relation(self) -> str:
        relation = self.take(*RELATIONS)
        if not relation:
            raise self.unexpected("one of `=`, `<=`, `>=`, `<` and `>`")
        return relation

    def finish(self) -> None:
        if self.next:
            raise self.unexpected("`by` and a reason")

    def expression(self) -> Term:
        self.take("+")
        term = _multiplied(self._factors())
        while operator := self.take("+", "-"):
            term = Term(operator, (term, _multiplied(self._factors())))
        if term.degree > HIGHEST_DEGREE:
            raise Slip("This multiplies or divides too many things at once to be checked.")
        return term

    def condition(self) -> Condition:
        """Read `for k != m`, `for k = m` or `for all k`, if such words come next."""
        if not starts_condition(self.tokens, self.language):
            return Condition()
        condition = take_condition(self.tokens, self.language)
        if self.next and self.next not in CLOSING.values():
            raise unreadable_condition(self.language)
        return condition

    def unexpected(self, wanted: str) -> Slip:
        token = self.next
        if token in ADVICE or token[:1] == "\\":
            advice = ADVICE.get(token, "Write plain text such as `sum(a / b)`.")
            return Slip(f"`{token[:30]}` is not part of the notation. {advice}")
        if token[:1].isdigit():
            return Slip(f"An operator is missing before `{token[:30]}`. To multiply, write `*`.")
        if token in CLOSING.values():
            return Slip(
                f"There is a `{token}` with nothing to match it, or nothing in front of it."
            )
        if token[:1].isalpha():
            return Slip(f"`{token[:30]}` is not a name in this proof. {suggest(token, self.known)}")
        if token:
            return Slip(f"Expected {wanted}, but found `{token[:30]}`.")
        return Slip(f"Expected {wanted}, but the line ends.")

    def _factors(self) -> list[Factor]:
        factors = [("*", self._signed())]
        while True:
            operator = self.take("*", "/")
            if not operator:
                if self.next not in (*self.known, *CLOSING, "sum", "Σ", "\\frac"):
                    return factors
                if starts_condition(self.tokens, self.language):  # as in `0 (for k != m)`
                    return factors
                if factors[-1][0] == "/":  # as in `a / b c`
                    self.in_doubt = True
            factors.append((operator or "*", self._signed()))

    def _signed(self) -> Term:
        if self.take("-"):
            return Term("neg", (self._signed(),))
        if self.take("Σ"):
            return self._sum_sign()
        is_sum = self.next == "sum"
        term = self._atom()
        if not self.take("^"):
            return term
        if is_sum:
            self.in_doubt = True
        opening = self.take(*CLOSING)
        power = self.take(*map(str, range(1, HIGHEST_POWER + 1)))
        if not power or (opening and not self.take(CLOSING[opening])):
            raise Slip(f"A power must be a whole number from 1 to {HIGHEST_POWER}, as in `^2`.")
        return Term("^", (term,), value=Fraction(power))

    def _sum_sign(self) -> Term:
        condition = self._limits()
        if self.next == "(" and {*OPENERS, *EXCEPTIONS} & set(self.tokens[: self._closing_place()]):
            self.tokens.insert(0, "sum")  # `sum (x for k != m)`
            term = self._signed()
            if condition:
                raise Slip("Say only once which terms the sum has.")
            return term
        self._enter(is_sum=True)
        is_bracketed = self.next == "("
        factors = self._factors()
        self._leave(is_sum=True)
        # Factors at the end that are the same in every term may as well stand outside.
        index = self.language.index
        end = max((p for p, (_, f) in enumerate(factors) if f.has_free(index)), default=0) + 1
        if is_bracketed and (end > 1 or factors[0][1].kind == "^"):
            self.in_doubt = True
        total = (condition or self._condition_after_sum()).sum_of(_multiplied(factors[:end]), index)
        return _multiplied([("*", total), *factors[end:]])

    def _condition_after_sum(self) -> Condition:
        """Read the end of `sum(x) for k != m`, in a line where it can only be about that sum."""
        if self.sums or self.has_free_index or not starts_condition(self.tokens, self.language):
            return Condition()
        condition = take_condition(self.tokens, self.language)
        if condition:
            self.in_doubt = True
        return condition

    def _closing_place(self) -> int:
        depth = 0
        for place, token in enumerate(self.tokens):
            if token == "(":
                depth += 1
            elif token == ")":
                depth -= 1
            if depth == 0:
                return place
        return 0

    def _limits(self) -> Condition:
        """Read `_k`, `_{k != m}` or `_{k=1}^{K}`."""
        if not self.take("_") and self.next != self.language.index:
            return Condition()
        opening = self.take(*CLOSING)
        condition = take_condition(self.tokens, self.language)
        if opening and not self.take(CLOSING[opening]):
            raise self._not_closed(opening, unreadable_condition(self.language))
        if self.next in ("in", "to", "from", "!=", *RELATIONS):
            raise unreadable_condition(self.language)
        if self.take("^"):
            opening = self.take(*CLOSING)
            is_to_the_end = self.take(self.language.size) and not condition.only
            if not is_to_the_end or (opening and not self.take(CLOSING[opening])):
                raise Slip(f"A sum runs from 1 to `{self.language.size}`.")
        return condition

    def _atom(self) -> Term:
        token = self.next
        if token in CLOSING:
            return self._bracket(is_sum=False)
        if self.take("\\frac"):
            return Term("/", (self._atom(), self._atom()))
        if self.take("sum"):
            if self.next not in CLOSING:
                raise Slip("Put what is added up in brackets, as in `sum(...)`.")
            return self._bracket(is_sum=True)
        if NUMBER.fullmatch(token):
            if len(token) > MOST_DIGITS:
                raise Slip(f"A number may have at most {MOST_DIGITS} digits.")
            return Term("number", value=Fraction(self.tokens.pop(0)))
        if token in self.known:
            if not self.sums and self.known[token].index == self.language.index:
                self.has_free_index = True
            return self.known[self.tokens.pop(0)]
        raise self.unexpected("a name, a number or `(`")

    def _bracket(self, is_sum: bool) -> Term:
        opening = self.tokens.pop(0)
        closing = CLOSING[opening]
        self._enter(is_sum)
        term = self.expression()
        condition = Condition()
        if is_sum and starts_condition(self.tokens, self.language):
            condition = take_condition(self.tokens, self.language)
            if self.next != closing:
                raise self._not_closed(opening, unreadable_condition(self.language))
        if not self.take(closing):
            slip = self.unexpected(f"`{closing}`")
            is_at_an_end = not self.next or self.next in RELATIONS
            raise self._not_closed(opening, slip) if is_at_an_end else slip
        self._leave(is_sum)
        if not is_sum:
            return term
        return (condition or self._condition_after_sum()).sum_of(term, self.language.index)

    def _not_closed(self, opening: str, otherwise: Slip) -> Slip:
        """Blame a bracket only if the line really lacks its partner."""
        if opening in self.unclosed:
            return Slip(f"A `{opening}` is never closed. Add a `{CLOSING[opening]}`.")
        return otherwise

    def _enter(self, is_sum: bool) -> None:
        self.depth += 1
        if is_sum:
            self.sums += 1
        if self.depth > DEEPEST or self.sums > 2:
            raise Slip("Brackets or sums are nested too deeply here. Take a smaller step.")

    def _leave(self, is_sum: bool) -> None:
        self.depth -= 1
        if is_sum:
            self.sums -= 1


def _multiplied(factors: list[Factor]) -> Term:
    term = factors[0][1]
    for operator, factor in factors[1:]:
        term = Term(operator, (term, factor))
    return term
