"""States what is to be proved and from which facts, and reviews a student's proof of it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING

from autograder.student.notes import Note, inline_html
from autograder.student.values import Wrong, kind_of

from .chains import Chain, Link, read_chains
from .notation import Language, Symbol, Term, denominators
from .parser import parse_claim
from .typeset import claim_html, plain_text, proof_figure, table

if TYPE_CHECKING:
    from .checker import Checker  # it needs z3, which a student may lack

NO_SOLVER = (
    "Checking a proof needs the z3-solver package: run `%pip install z3-solver`, then this cell. "
    "The rest of the notebook works without it, and your proof is still graded."
)
A_PERSON_DECIDES = (
    "Marks rest on what the checker could not settle, so your instructor decides this mark. "
    "Smaller steps may let the checker settle it."
)


@dataclass(frozen=True)
class Milestone:
    """A milestone earns `share` of the marks when any one of its claims is reached."""

    claims: Sequence[str]
    share: float


@dataclass(frozen=True)
class Review:
    share: float
    kind: str  # of the first problem, if there is one
    lines: list[str]
    figure: tuple[str, str]
    step: object = None  # equal for two proofs that first go wrong in the same step
    at_best: float = 0  # the share, if each step that is neither proved nor refuted is true

    @property
    def waits(self) -> bool:
        """Tell whether marks rest on such a step, so that a person has to decide."""
        return round(self.at_best - self.share, 6) > 0


class Theorem:
    """A theorem has goals to prove, and facts that a proof may cite.

    The claims in `always` may be used in any step. A fact is one claim or several, joined by `;`.
    With `small_steps`, an inequality must show why it holds, and being true is not enough.
    """

    def __init__(
        self,
        *,
        symbols: Mapping[str, Symbol],
        index: str,
        size: str,
        item: str,
        items: str,
        facts: Mapping[str, str],
        goals: Sequence[str],
        milestones: Sequence[Milestone] = (),
        always: Sequence[str] = (),
        named: Mapping[str, str] | None = None,
        small_steps: bool = False,
    ) -> None:
        self.small_steps = small_steps
        self._language = Language(symbols, index, size, item, named or {})
        self._items, self._facts, self._always = items, facts, always
        self._goals, self._milestones = goals, milestones
        if sum(milestone.share for milestone in milestones) >= 1:
            raise ValueError("milestones must leave a share of the marks for the goal")
        # Parsed now, so that an author's slip shows at once.
        milestone_claims = [claim for milestone in milestones for claim in milestone.claims]
        fact_claims = [claim for fact in facts.values() for claim in fact.split(";")]
        texts = (*always, *goals, *milestone_claims, *fact_claims)
        self._claims = {text: parse_claim(text, self._language) for text in texts}

    def check(self, proof: object) -> Note:
        """Check a proof in full, as the grader does, since a proof has no answer key to hide."""
        if not isinstance(proof, str):
            raise Wrong(f"A proof is text between triple quotes, but this is {kind_of(proof)}.")
        if not proof.strip():
            return Note("waiting", "not answered yet", ["Write your proof between the quotes."])
        if find_spec("z3") is None:
            return Note("waiting", "not checked", [NO_SOLVER])
        try:
            review = self.review(proof)
        except TimeoutError:
            return Note("waiting", "not checked", ["The computer was too busy. Run this again."])
        if review.share == 1:
            return Note("passed", "proved", review.lines, figure=review.figure)
        if review.at_best == 1:
            return Note("referred", "not settled", review.lines, figure=review.figure)
        return Note("failed", "not proved yet", review.lines, figure=review.figure)

    def review(self, proof: str) -> Review:
        """Mark a proof. Raise TimeoutError on a machine that is too busy, as that is no verdict."""
        review, has_unproved = self._review(proof, strictly=False)
        if not has_unproved:
            return review
        strict, _ = self._review(proof, strictly=True)
        if strict.share > review.share:
            return strict
        review = replace(review, share=strict.share)
        if review.waits:
            return replace(review, lines=[*review.lines, A_PERSON_DECIDES])
        return replace(review, lines=[*review.lines, "No mark rests on what is not proved."])

    def _review(self, proof: str, strictly: bool) -> tuple[Review, bool]:
        """Also tell whether any step was given the benefit of the doubt."""
        checker = self.new_checker()
        chains = read_chains(proof, checker.language, self._facts)
        checker.check_links(chains, strictly)
        links = [link for chain in chains for link in chain.links]
        failed = [link for link in links if not link.holds]
        lines = []
        if failed:
            lines.append(f"Line {failed[0].line}: {failed[0].problem}")
        explained = [failed[0]] if failed else links
        lines += [self._reading(link) for link in explained if link.in_doubt]
        remarks = [number for chain in chains for number in chain.remarks]
        lines += [f"Line {number} was read as a remark, and not as a step." for number in remarks]
        figure = proof_figure(chains, self._language.index)
        unproved = [self._doubt_about(link) for link in links if link.is_unproved]
        # A false step spoils its chain as a proof, though not the milestones on either side of it.
        whole = [chain for chain in chains if chain.holds]
        missing = [goal for goal in self._goals if not checker.reaches(whole, self._claims[goal])]
        if not missing:
            if failed and not unproved:
                lines.append("The goal is proved without the lines that failed.")
            sizes = f"any number of {self._items}"
            if checker.language.smallest > 1:
                sizes += " from 2 up"
            lines += unproved or [f"Each step with a tick is proved for {sizes}."]
            return Review(1.0, "", lines, figure, at_best=1.0), bool(unproved)
        share, reached = self._part_marks(checker, chains)
        lines += reached + unproved
        if not failed:
            lines.append(_unfinished(chains, missing[0]))
        kind = failed[0].kind if failed else "unfinished"
        step = _step_at_fault(checker, links)
        return Review(share, kind, lines, figure, step, at_best=share), bool(unproved)

    def new_checker(self) -> "Checker":
        from .checker import Checker

        claims = self._claims
        facts = {name: [claims[c] for c in fact.split(";")] for name, fact in self._facts.items()}
        always, goals = ([claims[text] for text in texts] for texts in (self._always, self._goals))
        return Checker(self._sized_language, always, facts, goals, self.small_steps)

    @cached_property
    def _sized_language(self) -> Language:
        """Give the language its smallest size.

        A theorem that divides by `n - 1`, or fails for one item, is about two items or more.
        """
        from .counterexamples import refute
        from .solver import Undecided

        language, claims = self._language, self._claims
        always = tuple(claims[text] for text in self._always)
        facts = tuple(claims[text] for fact in self._facts.values() for text in fact.split(";"))
        nonzeros = dict.fromkeys(each for claim in claims.values() for each in denominators(claim))
        questions = [(always, nonzero) for nonzero in nonzeros]
        questions += [(always + facts, claims[goal]) for goal in self._goals]
        for given, claim in questions:
            with suppress(Undecided):
                fails_for_one = refute(language, given, claim, (1,))
                if fails_for_one and not refute(language, given, claim, (2,)):
                    return replace(language, smallest=2)
        return language

    def _part_marks(self, checker: "Checker", chains: Sequence[Chain]) -> tuple[float, list[str]]:
        def earned(milestones: Sequence[Milestone]) -> tuple[float, list[str]]:
            shares: dict[str, float] = {}
            for milestone in reversed(milestones):
                claims = sorted(milestone.claims, key=lambda claim: claim not in shares)
                reached = (c for c in claims if checker.reaches(chains, self._claims[c]))
                if claim := next(reached, None):
                    shares[claim] = shares.get(claim, 0) + milestone.share
            lines = []
            for claim, share in shares.items():
                is_several = all(share != each.share for each in milestones if claim in each.claims)
                worth = "with the earlier steps that it covers is" if is_several else "is"
                lines.append(f"Reached `{claim}`, which {worth} worth {share:.0%} of the marks.")
            return sum(shares.values(), 0.0), lines[::-1]

        # One of several goals is real progress, even by a road that passes no milestone.
        priced = {self._claims[c] for milestone in self._milestones for c in milestone.claims}
        others = [goal for goal in self._goals if self._claims[goal] not in priced]
        goals = [Milestone([goal], 1 / len(self._goals)) for goal in others]
        by_goals = earned(goals if len(self._goals) > 1 else [])
        if round(by_goals[0], 6) == 1:  # a false step spoils the chain that reaches them all
            by_goals = earned(goals[:-1])
        return max(earned(self._milestones), by_goals, key=lambda marks: marks[0])

    def _reading(self, link: Link) -> str:
        assert link.claim
        index, claim = self._language.index, link.claim
        left, right = plain_text(claim.left, index), plain_text(claim.right, index)
        return f"Line {link.line} was read as `{left} {claim.relation} {right}`."

    def _doubt_about(self, link: Link) -> str:
        if link.is_undecided:
            return f"Line {link.line} could not be decided: it is neither proved nor refuted."
        return (
            f"Line {link.line} is checked up to {link.checked_up_to} {self._items}, but not "
            "proved for every number of them."
        )

    def _sections(self) -> dict[str, list[tuple[str, str]]]:
        """Map each section's title to its rows, which are a label and its claims."""
        steps = [(f"{m.share:.0%}", m.claims[0]) for m in self._milestones]
        return {
            "Facts that you may cite": list(self._facts.items()),
            "True in every step, without citing": [("", text) for text in self._always],
            "To prove": [("", goal) for goal in self._goals],
            "Part marks, if you only get this far": steps,
        }

    def _names(self) -> list[tuple[str, str]]:
        language = self._language
        names = [(name, symbol.meaning) for name, symbol in language.symbols.items()]
        return [*names, *language.named.items(), (language.size, f"the number of {self._items}")]

    def __repr__(self) -> str:
        lines = ["Names", *(f"  {name}: {meaning}" for name, meaning in self._names())]
        for title, rows in self._sections().items():
            if rows:
                lines.append(title)
            for label, claims in rows:
                lines.append(f"  {label}: {claims}" if label else f"  {claims}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        names = [
            [inline_html(f"`{name}`"), inline_html(meaning)] for name, meaning in self._names()
        ]
        html = f"<strong>Names</strong>{table(names)}"
        for title, rows in self._sections().items():
            cells = []
            for label, claims in rows:
                heading = inline_html(f"`{label}`" if label in self._facts else label)
                for claim in claims.split(";"):
                    typeset = claim_html(self._claims[claim], self._language.index)
                    cells.append([heading, typeset, inline_html(f"`{claim.strip()}`")])
                    heading = ""  # only a fact's first claim carries its name
            if rows:
                html += f"<strong>{title}</strong>{table(cells)}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def _step_at_fault(checker: "Checker", links: Sequence[Link]) -> object:
    """Identify what the first wrong step claims, or how far an unfinished proof has come."""
    link = next((link for link in links if not link.holds), None)
    if link is None:
        return frozenset().union(*(link.facts for link in links))
    if link.claim is None:
        return link.problem
    if link.kind in ("cites-the-goal", "circular-lemma"):
        return link.kind
    if link.kind == "division-by-zero":
        return link.problem
    backwards = Term("-", (link.claim.right, link.claim.left))
    return frozenset([checker.form(link.claim.gap), checker.form(backwards)])


def _unfinished(chains: Sequence[Chain], goal: str) -> str:
    start = "Every step holds, but no chain" if chains else "There is no step here yet. No chain"
    return f"{start} leads from one side of `{goal}` to the other."
