"""Reads the words that say which terms a sum or a step is about, such as `for k != m`."""

import re
from dataclasses import dataclass

from .notation import Claim, Language, Slip, Term

OPENERS = ("for", "over", "if", "when", "where", "with", "such", "only", ",", ";", ":", "|")
EXCEPTIONS = ("except", "excluding", "without", "but", "other")
# These patterns match tokens, with a space after each.
EQUAL = r"(?:=|is|equals|(?:is )?equal to)"
UNEQUAL = r"(?:!=|< >|= / =|[/~!] =|(?:is )?\\?not(?: =| equal(?: to)?)?)"


@dataclass(frozen=True)
class Condition:
    """A condition leaves out one named index, or keeps only one, or by default keeps them all."""

    unless: str = ""
    only: str = ""

    def __bool__(self) -> bool:
        return bool(self.unless or self.only)

    def sum_of(self, term: Term, index: str) -> Term:
        if self.only:
            return term.at(index, self.only)
        return Term("sum", (term,), index=self.unless)

    def applied_to(self, claim: Claim, index: str) -> Claim:
        if self.only:
            left, right = claim.left.at(index, self.only), claim.right.at(index, self.only)
            return Claim(left, claim.relation, right)
        return Claim(claim.left, claim.relation, claim.right, self.unless)


def starts_condition(tokens: list[str], language: Language) -> bool:
    first = tokens[1:2] if tokens[:1] == ["("] else tokens[:1]
    return any(word in (*OPENERS, *EXCEPTIONS, language.index) for word in first)


def take_condition(tokens: list[str], language: Language) -> Condition:
    """Remove a condition from the front of the tokens, or raise a Slip that says how to put it."""
    index, size, item = (re.escape(x) for x in (language.index, language.size, language.item))
    named = "(" + ("|".join(map(re.escape, language.named)) or "(?!)") + ")"
    everything = rf"= 1(?: (?:to|(?:\. )+|(?:, )?(?:\. )+, ) ?{size})?"
    everything += rf"|in (?:range \( {size} \)|1 (?:\. )+{size}|{item}\w*)|from 1 to {size}"
    subject = rf"{index} (?:(?:{everything}) )?"
    filler = rf"(?:(?:{'|'.join(map(re.escape, OPENERS))}|that|all|every|each|any|the|{item}\w*) )*"
    lead = rf"{filler}(?:{subject}{filler})?"
    leaving_out = rf"(?:{'|'.join(EXCEPTIONS)}) (?:than )?{filler}(?:{index} = )?{named}"
    patterns = {
        "unless": rf"{lead}(?:{subject}{UNEQUAL} {named}|{named} {UNEQUAL} {index}"
        rf"|not {index} {EQUAL} {named}|{leaving_out}) ",
        "only": rf"{lead}(?:{subject}{EQUAL} {named}|{named} {EQUAL} {index}) (?:only )?",
        "all": filler + subject,
    }
    for kind, pattern in patterns.items():
        found = re.match(rf"(\( )?{pattern}(?(1)\) )", " ".join(tokens) + " ")
        if found:
            del tokens[: len(found[0].split())]
            name = next(filter(None, found.groups()[1:]), "")
            return Condition(only=name) if kind == "only" else Condition(unless=name)
    raise unreadable_condition(language)


def unreadable_condition(language: Language) -> Slip:
    advice = f"This condition cannot be read. `sum(...)` already runs over every {language.item}"
    if language.named:
        index, named = language.index, next(iter(language.named))
        advice += (
            f"; `for {index} != {named}` leaves one out, and `for {index} = {named}` keeps one"
        )
    return Slip(f"{advice}.")


def without_comparisons_of_indices(text: str, language: Language) -> str:
    """Drop each `k =` and `k !=`, so that any relation that is left belongs to a step."""
    indices = "|".join(map(re.escape, (language.index, *language.named)))
    return re.sub(rf"(?<![A-Za-z])(?<![A-Za-z]_)(?:{indices})\s*[=!<>/~]+|!=", "", text)
