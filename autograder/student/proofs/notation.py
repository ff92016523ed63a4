"""The notation's expressions. They are parsed from an allow-list, and never evaluated as code."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

RELATIONS = ("=", "<=", ">=", "<", ">")
SPELLINGS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!=", "**": "^", "²": "^2", "−": "-"}
SPELLINGS |= {"np.sum": "sum", "×": "*", "·": "*", "Σ": "sum", "∑": "sum"}
TOKEN = re.compile(r"[0-9]*\.?[0-9]+|[A-Za-z][A-Za-z0-9_]*|<=|>=|!=|=<|=>|\S")
MOST_TOKENS, DEEPEST, HIGHEST_POWER, HIGHEST_DEGREE, MOST_DIGITS = 100, 12, 4, 12, 8
ADVICE = {
    "mean": "Write a mean as `sum(...) / n`.",
    "=<": "Write `<=`.",
    "=>": "Write `>=`, or start a new line for the next step.",
    "\\": "Write plain text such as `sum(a / b)`, not LaTeX.",
    "{": "Use round brackets, and plain names such as `x_k`.",
    "[": "Use round brackets, and plain names such as `x_k`.",
}


class Slip(Exception):
    """A line that is not in the notation. The message suggests what was meant."""


@dataclass(frozen=True)
class Symbol:
    """`words` names it in a counterexample, which prefers to give it one of `values`."""

    meaning: str
    words: str = ""
    values: Sequence[int] = ()


@dataclass(frozen=True)
class Term:
    """`kind` is an operator, "neg", "number", "name", "entry" (as in n_k) or "sum"."""

    kind: str
    parts: tuple["Term", ...] = ()
    name: str = ""
    index: str = ""  # of an entry; in a sum, the index that is left out
    value: Fraction = Fraction(0)

    def walk(self) -> Iterator["Term"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def degree(self) -> int:
        degrees = [part.degree for part in self.parts]
        if self.kind == "^":
            return max(degrees[0], 1) * max(int(self.value), 1)
        if self.kind in ("*", "/"):
            return sum(degrees)
        return max(degrees, default=self.kind != "number")


@dataclass(frozen=True)
class Claim:
    """Holds for every value of the running index, apart from the one named by `unless`."""

    left: Term
    relation: str
    right: Term
    unless: str = ""


@dataclass(frozen=True, eq=False)
class Language:
    """A theorem's names. A symbol that ends in `_<index>` has one entry for each class or row."""

    symbols: Mapping[str, Symbol]
    index: str
    size: str  # the name of how many there are
    item: str  # what the index counts, such as "class"
    named: Mapping[str, str] = field(default_factory=dict)  # particular indices, and their meanings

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

    def claim(self, text: str) -> Claim:
        parser = Parser(text, self)
        left, relation, right = parser.expression(), parser.relation(), parser.expression()
        unless = parser.exception()
        parser.finish()
        return Claim(left, relation, right, unless)


class Parser:
    def __init__(self, text: str, language: Language) -> None:
        for spelling, standard in SPELLINGS.items():
            text = text.replace(spelling, standard)
        self.tokens = TOKEN.findall(text)
        self.language, self.known = language, language.terms()
        self.depth = self.sums = 0
        if len(self.tokens) > MOST_TOKENS:
            raise Slip(f"This line has more than {MOST_TOKENS} symbols. Take a smaller step.")

    @property
    def next(self) -> str:
        return self.tokens[0] if self.tokens else ""

    def take(self, *wanted: str) -> str:
        return self.tokens.pop(0) if self.next and self.next in wanted else ""

    def relation(self) -> str:
        if not (relation := self.take(*RELATIONS)):
            raise self.unexpected("one of `=`, `<=`, `>=`, `<` and `>`")
        return relation

    def finish(self) -> None:
        if self.next in RELATIONS:
            raise Slip(f"Write one step to a line: start a new line at the second `{self.next}`.")
        if self.next:
            raise self.unexpected("`by` and a reason")

    def expression(self) -> Term:
        term = self._product()
        while operator := self.take("+", "-"):
            term = Term(operator, (term, self._product()))
        if term.degree > HIGHEST_DEGREE:
            raise Slip("This multiplies or divides too many things at once to be checked.")
        return term

    def exception(self) -> str:
        """The `m` of `for k != m`, if that comes next."""
        if not self.take("for", ","):
            return ""
        language = self.language
        if self.take(language.index) and self.take("!=") and (name := self.take(*language.named)):
            return name
        advice = f"`sum(...)` already runs over every {language.item}"
        if language.named:
            example = f"{language.index} != {next(iter(language.named))}"
            advice += f"; to leave one out, write `sum(... for {example})`"
        raise Slip(f"{advice}.")

    def unexpected(self, wanted: str) -> Slip:
        token = self.next
        if token in ADVICE:
            return Slip(f"`{token}` is not part of the notation. {ADVICE[token]}")
        if token in self.known or token in ("(", "sum") or token[:1].isdigit():
            return Slip(f"An operator is missing before `{token}`. To multiply, write `*`.")
        if token == ")":
            return Slip("There is a `)` with no `(` to match it, or nothing in front of it.")
        return Slip(
            f"Expected {wanted}, but " + (f"found `{token[:30]}`." if token else "the line ends.")
        )

    def _product(self) -> Term:
        term = self._signed()
        while operator := self.take("*", "/"):
            term = Term(operator, (term, self._signed()))
        return term

    def _signed(self) -> Term:
        if self.take("-"):
            return Term("neg", (self._signed(),))
        term = self._atom()
        if not self.take("^"):
            return term
        if not (power := self.take(*map(str, range(1, HIGHEST_POWER + 1)))):
            raise Slip(f"A power must be a whole number from 1 to {HIGHEST_POWER}, as in `^2`.")
        return Term("^", (term,), value=Fraction(power))

    def _atom(self) -> Term:
        token = self.next
        if token == "(":
            return self._bracket(is_sum=False)
        if self.take("sum", f"sum_{self.language.index}"):
            if self.next != "(":
                raise Slip("Put what is added up in brackets, as in `sum(...)`.")
            return self._bracket(is_sum=True)
        if re.fullmatch(r"[0-9]*\.?[0-9]+", token):
            if len(token) > MOST_DIGITS:
                raise Slip(f"A number may have at most {MOST_DIGITS} digits.")
            return Term("number", value=Fraction(self.tokens.pop(0)))
        if token in self.known:
            return self.known[self.tokens.pop(0)]
        if token[:1].isalpha() and token not in ADVICE:
            raise Slip(f"`{token[:30]}` is not a name in this proof. {suggest(token, self.known)}")
        raise self.unexpected("a name, a number or `(`")

    def _bracket(self, is_sum: bool) -> Term:
        self.take("(")
        self.depth += 1
        self.sums += is_sum
        if self.depth > DEEPEST or self.sums > 2:
            raise Slip("Brackets or sums are nested too deeply here. Take a smaller step.")
        term = self.expression()
        if is_sum:
            term = Term("sum", (term,), index=self.exception())
        if not self.take(")"):
            unclosed = not self.next or self.next in RELATIONS
            raise Slip("A `(` is never closed. Add a `)`.") if unclosed else self.unexpected("`)`")
        self.depth -= 1
        self.sums -= is_sum
        return term


def suggest(word: str, known: Mapping[str, object]) -> str:
    alike = [
        name for name in known if name.lower().replace("_", "") == word.lower().replace("_", "")
    ]
    if close := alike or difflib.get_close_matches(word[:30], list(known), n=1, cutoff=0.7):
        return "Did you mean " + " or ".join(f"`{name}`" for name in close) + "?"
    return "You can use " + ", ".join(f"`{name}`" for name in known) + "."
