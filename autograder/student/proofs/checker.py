"""Judges each link from the reasons that it cites, then finds what the valid links reach."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress

from .chains import Chain, Link
from .conditions import Condition
from .counterexamples import Counterexample, describe_example, in_possible_values
from .deciding import Decider
from .every_size import multiplied_out
from .notation import Claim, Given, Language, Term, denominators, suggest
from .reasons import ALGEBRA, GOAL_WORDS, cited, definitions_meant, formulas_in, is_algebra
from .solver import Undecided
from .typeset import plain_text

FLIPPED = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
STRICTEST_FIRST = ("<", "<=", "=")
MOST_PATHS = 200
ALL_AT_ONCE = (
    "This step is true, but it does the theorem's work: it uses all the facts that a goal needs at "
    "once. Take them one at a time."
)
HIDDEN_WHY = (
    "This step is true, but it does the theorem's work: nothing in it shows why one side is "
    "larger. Rewrite with `=` until you can drop a square, or compare two sums term by term."
)
NOT_FROM_THE_FACTS = "This step does not follow, even from all the facts of this proof."
Path = tuple[Claim, frozenset[str]]  # what a run of links shows, and the facts that it rests on


class Checker(Decider):
    def __init__(
        self,
        language: Language,
        always: Sequence[Claim],
        facts: Mapping[str, Sequence[Claim]],
        goals: Sequence[Claim],
        small_steps: bool,
    ) -> None:
        super().__init__(language, always)
        self.facts, self.goals, self.small_steps = facts, goals, small_steps
        self.lemmas: dict[str, list[Chain]] = {}
        self.explains = True  # only the first wrong step is explained

    def check_links(self, chains: Sequence[Chain], strictly: bool = False) -> None:
        """A link that is neither proved nor refuted holds, unless it is checked `strictly`."""
        names = {chain.name for chain in chains} - {""}
        for place, chain in enumerate(chains):
            for link in chain.links:
                earlier = chains[:place] if link is chain.links[0] else ()
                if self._sums_up(link, earlier, names):
                    link.facts = frozenset().union(*(above.facts for above in earlier))
                elif link.claim:
                    reasons = self._reasons(link, names)
                    if reasons is not None:
                        self._check(link, link.claim, reasons, earlier, chain.is_sequel)
                if strictly and link.is_unproved:
                    link.fail("unproved", "This step is not proved for every size.")
                if not link.holds:
                    self.explains = False
                if link.claim:  # for `by line 2`
                    step = Chain(links=[link], condition=Condition(link.claim.unless))
                    self.lemmas.setdefault(f"line {link.line}", []).append(step)
            is_taken = chain.name in self.lemmas and not chain.is_sequel
            if is_taken or chain.name in (ALGEBRA, *self.facts):
                chain.links[0].fail("notation", f"The name `{chain.name}` is taken. Pick another.")
            elif chain.name:
                self.lemmas.setdefault(chain.name, []).append(chain)

    def reaches(self, chains: Sequence[Chain], target: Claim, by_form_alone: bool = False) -> bool:
        """Tell whether valid links join the target's two ends, however these are spelled.

        With `by_form_alone`, the ends must be equal when multiplied out, which spares the solver.
        """
        candidates = [
            (Claim(claim.gap, "=", target.gap), facts)
            for path, facts in self._paths(chains, target.unless)
            for claim in (path, Claim(path.right, FLIPPED[path.relation], path.left))
            if _implies(claim.relation, target.relation)
        ]
        if any(self.form(same.left) == self.form(same.right) for same, _ in candidates):
            return True
        if by_form_alone:
            return False
        # Most runs of links rest on too few facts to be the one, which is quick to see.
        if any(
            self.is_likely(self._claims(f), target) and self.follows((), s)
            for s, f in candidates[:MOST_PATHS]
        ):
            return True
        relations = {link.claim.relation for chain in chains for link in chain.links if link.claim}
        if target.relation == "=" and relations & {"<=", ">="}:
            bounds = (Claim(target.left, r, target.right, target.unless) for r in ("<=", ">="))
            return all(self.reaches(chains, bound) for bound in bounds)
        return False

    def form(self, term: Term) -> object:
        return multiplied_out(self.language, term)

    def _reasons(self, link: Link, names: Collection[str]) -> list[str] | None:
        """List the facts and lemmas that the link cites, or fail the link and return None."""
        usable = {ALGEBRA: None, **self.facts, **self.lemmas}
        own = [name for name in self.lemmas if name in names]
        reasons = cited(link.reason, {*usable, *names} - {ALGEBRA})
        for name in reasons:
            if name not in self.lemmas:
                continue
            holds = all(chain.holds for chain in self.lemmas[name])
            if not (holds and all(chain.conclusion for chain in self.lemmas[name])):
                why = "its inequalities point both ways" if holds else "it is not proved yet"
                link.fail("unproved-lemma", f"The lemma `{name}` cannot be used: {why}.")
                return None
        if known := [name for name in reasons if name in usable]:
            return known
        if reasons and not cited(link.reason, [ALGEBRA]):
            problem = f"`{reasons[0]}` must be proved above the line that uses it."
            link.fail("circular-lemma", problem)
        elif GOAL_WORDS.search(link.reason) and not cited(link.reason, [ALGEBRA]):
            link.fail("cites-the-goal", "What you are proving cannot be a reason for itself.")
        elif link.reason.lower().split()[-1:] == ["lemma"] and len(own) == 1:
            link.reason = own[0]
            return self._reasons(link, names)
        elif link.claim and (facts := self._facts_meant(link.reason, link.claim)):
            return facts
        elif is_algebra(link.reason):
            return []
        else:
            problem = f"`{link.reason[:40]}` is not a reason here."
            problem = problem if link.reason else "A reason must follow `by`."
            advice = suggest(link.reason, dict.fromkeys([ALGEBRA, *self.facts, *own]))
            link.fail("unknown-reason", f"{problem} {advice}")
        return None

    def _facts_meant(self, reason: str, step: Claim) -> list[str]:
        """Find the facts that a reason points to without giving their names."""
        formulas = [c for c in formulas_in(reason, self.language) if not self.follows((), c)]
        facts = [
            name
            for name in self.facts
            if any(self.follows(self._claims([name]), c) for c in formulas)
        ]
        return facts or definitions_meant(reason, step, self.facts, self.language)

    def _sums_up(self, link: Link, earlier: Sequence[Chain], names: Collection[str]) -> bool:
        """Tell whether the line only says again what the chains above it have shown."""
        whole = [chain for chain in earlier if chain.holds]
        if not (whole and link.claim) or cited(link.reason, {*self.facts, *names}):
            return False
        if any(not self.follows((), nonzero) for nonzero in denominators(link.claim)):
            return False
        return self.reaches(whole, link.claim, by_form_alone=True)

    def _check(
        self, link: Link, claim: Claim, reasons: list[str], earlier: Sequence[Chain], sequel: bool
    ) -> None:
        given = self._claims(reasons)
        link.facts = frozenset().union(*map(self._rests_on, reasons))
        try:
            if not self._is_defined(link, claim):
                return
            outcome = self.decide(given, claim)
            carried = (
                _carried_from_above(earlier, sequel) if isinstance(outcome, Counterexample) else ()
            )
            if carried:
                outcome = self.decide(given + carried, claim)
                link.facts |= earlier[-1].facts
        except Undecided:
            link.is_undecided = True
            return
        if isinstance(outcome, Counterexample):
            link.fail(*self._diagnose(link, claim, given + carried, outcome))
        elif self._is_all_at_once(claim, reasons, carried):
            link.fail("leap", ALL_AT_ONCE)
        elif (
            self.small_steps
            and claim.relation != "="
            and not self.shows_why(given + carried, claim)
        ):
            link.fail("leap", HIDDEN_WHY)
        else:
            link.checked_up_to = outcome or link.checked_up_to

    def _is_defined(self, link: Link, claim: Claim) -> bool:
        for nonzero in dict.fromkeys(denominators(claim)):
            # Without the citation, since the next link starts from this expression too.
            outcome = self.decide((), nonzero)
            if isinstance(outcome, Counterexample):
                divisor = plain_text(nonzero.left, self.language.index)
                link.fail("division-by-zero", f"This divides by `{divisor}`, which can be zero.")
                return False
            link.checked_up_to = outcome or link.checked_up_to
        return True

    def _is_all_at_once(self, claim: Claim, reasons: list[str], carried: Given) -> bool:
        """Tell whether the step needs several facts, and these are enough for a goal."""
        if len(reasons) < 2:
            return False
        needed = list(reasons)
        for name in sorted(reasons, key=lambda name: name in self.lemmas):
            fewer = [other for other in needed if other != name]
            if self.follows(self._claims(fewer) + carried, claim):
                needed = fewer
        facts = {fact for name in needed for fact in self._facts_restated(name)}
        return len(facts) > 1 and any(self.follows(self._claims(facts), g) for g in self.goals)

    def _facts_restated(self, reason: str) -> list[str]:
        """List the facts behind a reason: the fact itself, or those that a lemma merely copies."""
        if reason in self.facts:
            return [reason]
        sides = [{claim.left, claim.right} for claim in self._claims([reason])]
        return [
            n for n, fact in self.facts.items() if all({c.left, c.right} in sides for c in fact)
        ]

    def _diagnose(
        self, link: Link, claim: Claim, given: Given, found: Counterexample
    ) -> tuple[str, str]:
        if not self.explains:
            return "not-shown", "This step does not follow from its reason."
        everything = self._claims(self.facts)
        with suppress(Undecided):
            example = self.decide(everything, claim)
            if isinstance(example, Counterexample):
                possible = in_possible_values(self.always + everything, claim, example)
                weaker = Claim(claim.left, f"{claim.relation}=", claim.right, claim.unless)
                is_tie = claim.relation in ("<", ">") and self.is_likely(everything, weaker)
                kind = "strict-inequality" if is_tie else "false-step"
                told = describe_example(possible, claim) if possible else NOT_FROM_THE_FACTS
                return kind, told + self._likely_slip(claim)
        alone = f"does not follow from `{link.reason[:60]}` alone"
        told = (
            "A step uses only what it cites: name each fact that it needs, and make an earlier "
            "result a lemma to cite that."
        )
        if possible := in_possible_values(self.always + given, claim, found):
            told += (
                " Your reason alone allows the values below, although the other facts rule them "
                f"out. {describe_example(possible, claim)}"
            )
        for fact in map(tuple, self.facts.values()):
            if self.follows(fact, claim) and (
                not self.small_steps or claim.relation == "=" or self.shows_why(fact, claim)
            ):
                return "wrong-reason", f"This step {alone}, but another fact would do. {told}"
        return "leap", f"This step {alone}. Take smaller steps, with one fact each. {told}"

    def _likely_slip(self, claim: Claim) -> str:
        index = self.language.index
        if claim.right.has_free(index) and not claim.left.has_free(index):
            return f" Is there a `{index}` outside its `sum(...)`?"
        if any(t.kind == "^" and t.parts[0].kind == "sum" for t in claim.right.walk()):
            return " Note that `sum(x)^2` squares the total, and `sum((x)^2)` each term."
        return ""

    def _claims(self, reasons: Collection[str]) -> Given:
        proved = (c.conclusion for name in sorted(reasons) for c in self.lemmas.get(name, []))
        facts = (claim for name in sorted(reasons) for claim in self.facts.get(name, []))
        return (*facts, *filter(None, proved))

    def _rests_on(self, reason: str) -> frozenset[str]:
        if reason in self.facts:
            return frozenset([reason])
        return frozenset().union(*(chain.facts for chain in self.lemmas[reason]))

    def _paths(self, chains: Sequence[Chain], unless: str) -> Iterator[Path]:
        """Yield each run of valid links that rises or stays level, with the most facts first."""
        rises: dict[object, list[tuple[Term, str, Link]]] = {}
        starts: dict[object, Term] = {}
        valid = [link for chain in chains for link in chain.links if link.holds]
        for link in valid:
            assert link.claim
            left, relation, right = link.claim.left, link.claim.relation, link.claim.right
            for low, rise, high in ((left, relation, right), (right, FLIPPED[relation], left)):
                if rise[0] != ">" and link.claim.unless in ("", unless):
                    starts.setdefault(self.form(low), low)
                    rises.setdefault(self.form(low), []).append((high, rise, link))
        paths = []
        for start in starts.values():
            seen, waiting = set(), [(Claim(start, "=", start), frozenset[str]())]
            while waiting:
                path, facts = waiting.pop(0)
                for end, rise, link in rises.get(self.form(path.right), []):
                    relation = min(rise, path.relation, key=STRICTEST_FIRST.index)
                    key = (relation, self.form(end))
                    if key not in seen:
                        seen.add(key)
                        waiting.append((Claim(start, relation, end), facts | link.facts))
                        paths.append(waiting[-1])
        yield from sorted(paths, key=lambda path: -len(path[1]))


def _carried_from_above(earlier: Sequence[Chain], is_sequel: bool) -> Given:
    """Take the conclusion of the chain just above, if a line that starts afresh may build on it.

    In a proof that says `A = x` and then `A = y`, the second line builds on the first.
    """
    if earlier and earlier[-1].holds and (is_sequel or not earlier[-1].name):
        return tuple(filter(None, [earlier[-1].conclusion]))
    return ()


def _implies(shown: str, wanted: str) -> bool:
    return shown == wanted or (len(wanted) == 2 and shown in ("=", wanted[0]))
