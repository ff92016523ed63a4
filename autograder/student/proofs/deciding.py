"""Decides whether a claim follows from others: for every size, for those tried, or not at all."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from .counterexamples import CHECKED_UP_TO, Counterexample, refute, refute_larger
from .every_size import proves
from .notation import Claim, Given, Language, Term
from .solver import Undecided

MOST_UNDECIDED = 3
ABSURD = Claim(Term("number"), "<", Term("number"))


class Decider:
    """A decider serves one proof, and bounds the total effort that is spent on it."""

    def __init__(self, language: Language, always: Sequence[Claim]) -> None:
        self.language, self.always = language, tuple(always)
        self.undecided = 0

    def decide(self, given: Given, claim: Claim) -> Counterexample | int:
        """Return a counterexample, or else the size up to which the claim was checked.

        A size of 0 means that the claim is proved for every size.
        """
        language, given = self.language, self.always + given
        if proves(language, given, claim, rules=1):
            return 0
        if self.undecided >= MOST_UNDECIDED:
            raise Undecided
        if proves(language, given, claim, rules=2):
            return 0
        try:
            with suppress(Undecided):
                if found := refute(language, given, claim, sizes=(3,)):
                    return found
            if proves(language, given, claim):
                return 0
            found = refute(language, given, claim) or refute_larger(language, given, claim)
        except Undecided:
            self.undecided += 1
            raise
        return found or CHECKED_UP_TO

    def follows(self, given: Given, claim: Claim) -> bool:
        """Tell whether the claim is proved for every size."""
        if proves(self.language, self.always + given, claim, rules=1):
            return True
        if self.undecided >= MOST_UNDECIDED or not self.is_likely(given, claim):
            return False
        return proves(self.language, self.always + given, claim)

    def is_likely(self, given: Given, claim: Claim) -> bool:
        """Take a quick look for a counterexample. A claim that follows always passes it."""
        given = self.always + given
        if self.undecided < MOST_UNDECIDED and not proves(self.language, given, claim, rules=1):
            try:
                return not refute(self.language, given, claim, sizes=(3,))
            except Undecided:
                self.undecided += 1
        return True

    def shows_why(self, given: Given, claim: Claim) -> bool:
        """Tell whether a true inequality is plain to see, with no sum multiplied out."""
        if proves(self.language, self.always + given, claim, split=False):
            return True
        level = replace(claim, relation="=")
        squares = [t for c in (claim, *given) for t in c.walk() if _is_square(t)]
        for square in dict.fromkeys(squares):
            # It may also drop a square that is written out, and rewrite what is left.
            is_fixed = not square.has_free(self.language.index)
            others = tuple(_without(square, c) for c in given) if is_fixed else given
            if self.follows(others, _without(square, level)) and not self.follows(others, ABSURD):
                return True
        return self.follows(given, level)


def _is_square(term: Term) -> bool:
    if term.kind == "*":
        return term.parts[0] == term.parts[1]
    return term.kind == "^" and term.value % 2 == 0


def _without(square: Term, claim: Claim) -> Claim:
    def dropped(term: Term) -> Term:
        return Term("number") if term == square else term.with_parts(map(dropped, term.parts))

    return replace(claim, left=dropped(claim.left), right=dropped(claim.right))
