"""What is to be proved, from which facts, and the review of a student's proof of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec

from autograder.student.notes import Note, inline_html
from autograder.student.values import Wrong, kind_of

from .chains import Chain, Link, read_chains
from .notation import Language, Symbol
from .typeset import claim_html, proof_figure, table

NO_SOLVER = (
    "Checking a proof needs the z3-solver package: run `%pip install z3-solver`, then this cell. "
    "The rest of the notebook works without it, and your proof is still graded."
)


@dataclass(frozen=True)
class Milestone:
    """Earns `share` of the marks when any one of its claims is reached."""

    claims: Sequence[str]
    share: float


@dataclass(frozen=True)
class Review:
    share: float
    kind: str  # of the first problem, if there is one
    lines: list[str]
    figure: tuple[str, str]


class Theorem:
    """`always` may be used in any step. A fact is one claim or several, joined by `;`."""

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
    ) -> None:
        self._language = Language(symbols, index, size, item, named or {})
        self._items, self._facts, self._always = items, facts, always
        self._goals, self._milestones = goals, milestones
        if sum(milestone.share for milestone in milestones) >= 1:
            raise ValueError("milestones must leave a share of the marks for the goal")
        # Parsed now, so that an author's slip shows at once.
        milestone_claims = [claim for milestone in milestones for claim in milestone.claims]
        fact_claims = [claim for fact in facts.values() for claim in fact.split(";")]
        texts = (*always, *goals, *milestone_claims, *fact_claims)
        self._claims = {text: self._language.claim(text) for text in texts}

    def check(self, proof: object) -> Note:
        """The full check, as the grader makes it: a proof has no answer key to hide."""
        if not isinstance(proof, str):
            raise Wrong(f"A proof is text between triple quotes, but this is {kind_of(proof)}.")
        if not proof.strip():
            return Note("waiting", "not answered yet", ["Write your proof between the quotes."])
        if find_spec("z3") is None:
            return Note("waiting", "not checked", [NO_SOLVER])
        review = self.review(proof)
        state, headline = (
            ("passed", "proved") if review.share == 1 else ("failed", "not proved yet")
        )
        return Note(state, headline, review.lines, figure=review.figure)

    def review(self, proof: str) -> Review:
        from .checker import Checker

        claims = self._claims
        facts = {name: [claims[c] for c in fact.split(";")] for name, fact in self._facts.items()}
        checker = Checker(self._language, [claims[text] for text in self._always], facts)
        chains = read_chains(proof, self._language)
        checker.check_links(chains)
        failed = [link for chain in chains for link in chain.links if not link.holds]
        lines = [f"Line {link.line}: {link.problem}" for link in failed[:3]]
        figure = proof_figure(chains, self._language.index)
        # A false step spoils its chain as a proof, though not the milestones on either side of it.
        whole = [chain for chain in chains if chain.holds]
        missing = [goal for goal in self._goals if not checker.reaches(whole, claims[goal])]
        if not missing:
            unneeded = ["The goal is proved without the lines that failed."] * bool(failed)
            return Review(1.0, "", [*lines, *unneeded, self._sizes()], figure)
        share = 0.0
        for milestone in self._milestones:
            if claim := next(
                (c for c in milestone.claims if checker.reaches(chains, claims[c])), None
            ):
                share += milestone.share
                lines.append(
                    f"Reached `{claim}`, which is worth {milestone.share:.0%} of the marks."
                )
        if not failed:
            lines.append(_unfinished(chains, missing[0]))
        return Review(share, _first_kind(failed), lines, figure)

    def _sizes(self) -> str:
        return f"Each step was verified for all real values, with 2, 3 and 5 {self._items}."

    def _sections(self) -> dict[str, list[tuple[str, str]]]:
        """Each row's label, and its claims."""
        steps = [(f"{m.share:.0%}", m.claims[0]) for m in self._milestones]
        return {
            "Facts that you may cite, one to a line": list(self._facts.items()),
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
            lines += [title] * bool(rows) + [f"  {f'{a}: ' if a else ''}{b}" for a, b in rows]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        names = [
            [inline_html(f"`{name}`"), inline_html(meaning)] for name, meaning in self._names()
        ]
        html = f"<strong>Names</strong>{table(names)}"
        for title, rows in self._sections().items():
            cells = [
                [
                    inline_html(f"`{label}`" if label in self._facts else label) * (place == 0),
                    claim_html(self._claims[claim], self._language.index),
                    inline_html(f"`{claim.strip()}`"),
                ]
                for label, claims in rows
                for place, claim in enumerate(claims.split(";"))
            ]
            html += f"<strong>{title}</strong>{table(cells)}" if rows else ""
        return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def _first_kind(failed: Sequence[Link]) -> str:
    return failed[0].kind if failed else "unfinished"


def _unfinished(chains: Sequence[Chain], goal: str) -> str:
    start = "Every step holds, but no chain" if chains else "There is no step here yet. No chain"
    return f"{start} leads from one side of `{goal}` to the other."
