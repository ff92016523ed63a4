"""Judges each link from its one citation, then finds which milestones the valid links reach."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from .chains import ALGEBRA, Chain, Link
from .notation import Claim, Language, Term, suggest
from .solver import Counterexample, Undecided, denominators, refute
from .typeset import plain_text

GOAL_WORDS = re.compile(r"\b(goal|claim|theorem|milestone)", re.IGNORECASE)
FLIPPED = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
MOST_UNDECIDED = 3
Path = tuple[Claim, frozenset[str]]  # what a run of links shows, and the facts that it rests on


class Checker:
    def __init__(
        self, language: Language, always: Sequence[Claim], facts: Mapping[str, Sequence[Claim]]
    ) -> None:
        self.language, self.always, self.facts = language, tuple(always), facts
        self.undecided = 0

    def check_links(self, chains: Sequence[Chain]) -> None:
        lemmas: dict[str, Chain] = {}
        names = {chain.name for chain in chains} - {""}
        for above, chain in pairwise([Chain(), *chains]):
            for link in chain.links:
                if link.claim and (given := self._cited(link, lemmas, names)) is not None:
                    carried = self._carried(above, link, given) if link is chain.links[0] else ()
                    self._check(link, link.claim, given + carried)
            if chain.name in (ALGEBRA, *self.facts, *lemmas):
                chain.links[0].fail("notation", f"The name `{chain.name}` is taken. Pick another.")
            elif chain.name:
                lemmas[chain.name] = chain

    def reaches(self, chains: Sequence[Chain], target: Claim) -> bool:
        """Whether valid links join the target's two ends, however these are spelled."""
        gap = Term("-", (target.left, target.right))
        for path, facts in _paths(chains):
            # Most runs of links rest on too few facts to be the one, which is quick to see.
            if self._follows(self._claims(facts), target):
                for claim in (path, Claim(path.right, FLIPPED[path.relation], path.left)):
                    same_gap = Claim(Term("-", (claim.left, claim.right)), "=", gap)
                    if _implies(claim.relation, target.relation) and self._follows((), same_gap):
                        return True
        relations = {link.claim.relation for chain in chains for link in chain.links if link.claim}
        if target.relation == "=" and relations & {"<=", ">="}:
            bounds = (Claim(target.left, relation, target.right) for relation in ("<=", ">="))
            return all(self.reaches(chains, bound) for bound in bounds)
        return False

    def _cited(
        self, link: Link, lemmas: Mapping[str, Chain], names: set[str]
    ) -> tuple[Claim, ...] | None:
        usable = {ALGEBRA: None, **self.facts, **lemmas}
        reason = re.sub(r"^(the )?(lemma|fact|definition of|plain) +", "", link.reason)
        reason = next((name for name in usable if name.lower() == reason.lower()), reason)
        if reason in lemmas:
            lemma = lemmas[reason]
            link.facts = lemma.facts
            if lemma.holds and lemma.conclusion:
                return (lemma.conclusion,)
            why = "its inequalities point both ways" if lemma.holds else "it is not proved yet"
            link.fail("unproved-lemma", f"The lemma `{reason}` cannot be used: {why}.")
        elif reason in usable:
            link.facts = frozenset([reason]) - {ALGEBRA}
            return self._claims(link.facts)
        elif reason in names:
            link.fail("circular-lemma", f"`{reason}` must be proved above the line that uses it.")
        elif sum(word in usable for word in re.findall(r"\w+", reason)) > 1:
            link.fail("two-reasons", "Give one reason to a line. Split this into two steps.")
        elif GOAL_WORDS.search(reason):
            link.fail("cites-the-goal", "What you are proving cannot be a reason for itself.")
        else:
            problem = (
                f"`{reason[:40]}` is not a reason here." if reason else "A reason must follow `by`."
            )
            link.fail("unknown-reason", f"{problem} {suggest(reason, usable)}")
        return None

    def _carried(self, above: Chain, link: Link, given: tuple[Claim, ...]) -> tuple[Claim, ...]:
        """`A = x` and then `A = y` is how many people write `A = x` and then `= y`."""
        so_far = above.conclusion if above.holds and not above.name else None
        if not (so_far and link.claim and so_far.left == link.claim.left):
            return ()
        step = Claim(so_far.right, link.claim.relation, link.claim.right)
        if self._follows(given, link.claim) or not self._follows(given, step):
            return ()
        link.facts |= above.facts
        return (so_far,)

    def _check(self, link: Link, claim: Claim, given: tuple[Claim, ...]) -> None:
        try:
            for nonzero in (*denominators(claim.left), *denominators(claim.right)):
                # Without the citation, since the next link starts from this expression too.
                if self._refute((), nonzero):
                    problem = f"This divides by `{plain_text(nonzero.left)}`, which can be zero."
                    link.fail("division-by-zero", problem)
                    return
            found = self._refute(given, claim)
        except Undecided:
            link.fail("undecided", "The checker could not decide this step. Take smaller ones.")
            return
        if found:
            link.fail(*self._diagnose(link, claim, given, found))

    def _diagnose(
        self, link: Link, claim: Claim, given: tuple[Claim, ...], found: Counterexample
    ) -> tuple[str, str]:
        everything = self._claims(frozenset(self.facts))
        if example := self._example(everything, claim):
            is_tie = example.left == example.right
            return "strict-inequality" if is_tie else "false-step", self._tell(
                example, claim
            ) + self._likely_slip(claim)
        alone = f"does not follow from `{link.reason}` alone"
        told = self._tell(self._example(given, claim) or found, claim)
        told = (
            "A step forgets the other facts and the earlier lines; to reuse a result, make it a "
            f"lemma. Your reason alone cannot rule out odd numbers such as these. {told}"
        )
        if any(self._follows(tuple(claims), claim) for claims in self.facts.values()):
            return "wrong-reason", f"This step {alone}, but another fact would do. {told}"
        return "leap", f"This step {alone}. Take smaller steps, with one fact each. {told}"

    def _likely_slip(self, claim: Claim) -> str:
        index = self.language.index
        if _has_free(claim.right, index) and not _has_free(claim.left, index):
            return f" Is there a `{index}` outside its `sum(...)`?"
        if any(t.kind == "^" and t.parts[0].kind == "sum" for t in claim.right.walk()):
            return " Note that `sum(x)^2` squares the total, and `sum((x)^2)` each term."
        return ""

    def _example(self, given: tuple[Claim, ...], claim: Claim) -> Counterexample | None:
        for plain_values in (True, False):
            with suppress(Undecided):
                if found := refute(self.language, self.always + given, claim, plain_values):
                    return found
        return None

    def _tell(self, example: Counterexample, claim: Claim) -> str:
        language = self.language
        terms = [*claim.left.walk(), *claim.right.walk()]
        used = {t.name if t.kind == "name" else f"{t.name}_{language.index}" for t in terms}
        values = [
            f"{f'{symbol.words} ' if symbol.words else ''}`{name}` = "
            + ", ".join(map(_number, example.values[name]))
            for name, symbol in language.symbols.items()
            if name in used or symbol.values and (len(example.values[name]) > 1)
        ]
        indices = {t.index for t in terms} & language.named.keys()
        if _has_free(claim.left, language.index) or _has_free(claim.right, language.index):
            indices.add(language.index)
        places = dict(example.world.at)
        order = ("first", "second", "third", "fourth", "fifth")
        values += [f"`{i}` the {order[places[i]]} {language.item}" for i in sorted(indices)]
        left, right = _number(example.left), _number(example.right)
        sides = (
            f"both sides are {left}"
            if left == right
            else f"the left side is {left} and the right is {right}"
        )
        return f"With {'; '.join(values)}: {sides}, so `{claim.relation}` fails."

    def _claims(self, facts: frozenset[str]) -> tuple[Claim, ...]:
        return tuple(claim for name in sorted(facts) for claim in self.facts[name])

    def _follows(self, given: tuple[Claim, ...], claim: Claim) -> bool:
        try:
            return self._refute(given, claim) is None
        except Undecided:
            return False

    def _refute(self, given: tuple[Claim, ...], claim: Claim) -> Counterexample | None:
        if self.undecided >= MOST_UNDECIDED:
            raise Undecided  # a proof's total effort is bounded too
        try:
            return refute(self.language, self.always + given, claim)
        except Undecided:
            self.undecided += 1
            raise


def _paths(chains: Sequence[Chain]) -> Iterator[Path]:
    """Every run of valid links that rises or stays level, those with the most facts first."""
    rises: dict[Term, list[tuple[Term, bool, Link]]] = {}
    for link in (link for chain in chains for link in chain.links if link.holds):
        assert link.claim
        left, relation, right = link.claim.left, link.claim.relation, link.claim.right
        if relation[0] != ">":
            rises.setdefault(left, []).append((right, relation == "<", link))
        if relation[0] != "<":
            rises.setdefault(right, []).append((left, relation == ">", link))
    found: dict[Claim, frozenset[str]] = {}
    for start in rises:
        waiting = [(Claim(start, "=", start), frozenset[str]())]
        while waiting:
            path, facts = waiting.pop(0)
            for end, strict, link in rises.get(path.right, []):
                level = path.relation == "=" and link.claim and link.claim.relation == "="
                relation = "<" if strict or path.relation == "<" else "=" if level else "<="
                if end != start and (longer := Claim(start, relation, end)) not in found:
                    found[longer] = facts | link.facts
                    waiting.append((longer, found[longer]))
    yield from sorted(found.items(), key=lambda path: -len(path[1]))


def _implies(shown: str, wanted: str) -> bool:
    return shown == wanted or (len(wanted) == 2 and shown in ("=", wanted[0]))


def _has_free(term: Term, index: str) -> bool:
    inside = any(_has_free(part, index) for part in term.parts)
    return term.kind != "sum" and (term.index == index or inside)


def _number(value: Fraction) -> str:
    return str(value) if value.denominator < 1000 and abs(value) < 1e6 else f"{float(value):.6g}"
