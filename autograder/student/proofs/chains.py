"""Reads a proof's text into chains of links. A slip spoils its own line and no other."""

import re
from dataclasses import dataclass, field

from .notation import RELATIONS, Claim, Language, Parser, Slip, Term

LONGEST, MOST_LINES = 4000, 40
ALGEBRA = "algebra"
LEMMA = re.compile(r"lemma\b\s*(\w*)\s*:?(.*)", re.IGNORECASE)
REASON = re.compile(r"\b[Bb]y\b")
CONTINUES = re.compile(r"[=<>≤≥]")


@dataclass(eq=False)
class Link:
    line: int
    text: str
    claim: Claim | None = None
    reason: str = ALGEBRA
    problem: str = ""
    kind: str = ""  # of problem
    facts: frozenset[str] = frozenset()  # that it rests on, through any lemma

    @property
    def holds(self) -> bool:
        return not self.kind

    def fail(self, kind: str, problem: str) -> None:
        self.kind, self.problem = kind, problem


@dataclass
class Chain:
    name: str = ""
    links: list[Link] = field(default_factory=list)
    end: Term | None = None

    @property
    def holds(self) -> bool:
        return bool(self.links) and all(link.holds for link in self.links)

    @property
    def facts(self) -> frozenset[str]:
        return frozenset().union(*(link.facts for link in self.links))

    @property
    def conclusion(self) -> Claim | None:
        """None if its inequalities point both ways, when nothing follows about its ends."""
        claims = [link.claim for link in self.links if link.claim]
        relations = {claim.relation for claim in claims} - {"="}
        if len({relation[0] for relation in relations}) > 1:
            return None
        return Claim(claims[0].left, min(relations, key=len, default="="), claims[-1].right)


def read_chains(text: str, language: Language) -> list[Chain]:
    numbered = enumerate(text[: LONGEST + 1].strip().splitlines(), start=1)
    lines = [
        (number, kept) for number, line in numbered if (kept := line.partition("#")[0].strip())
    ]
    if len(text) > LONGEST or len(lines) > MOST_LINES:
        problem = f"A proof may have {MOST_LINES} lines and {LONGEST:,} characters. Shorten it."
        return [Chain(links=[Link(1, "", problem=problem, kind="notation")])]
    for place in reversed(range(1, len(lines))):
        if lines[place][1][0] in "+*/" and not REASON.search(lines[place - 1][1]):
            number, start = lines[place - 1]  # a long step, wrapped
            lines[place - 1 : place + 1] = [(number, f"{start} {lines[place][1]}")]
    chains = [Chain()]
    for number, line in lines:
        if lemma := LEMMA.fullmatch(line):
            chains.append(Chain(lemma[1]))
            if not lemma[1]:
                problem = "Give the lemma a name, as in `lemma first:`."
                chains[-1].links.append(Link(number, line, problem=problem, kind="notation"))
            if not (line := lemma[2].strip()):
                continue
        if not CONTINUES.match(line) and (chains[-1].links or chains[-1].end):
            chains.append(Chain())
        _read_line(Link(number, line), chains[-1], language)
    return [chain for chain in chains if chain.links]


def _read_line(link: Link, chain: Chain, language: Language) -> None:
    maths, *reason = REASON.split(link.text, maxsplit=1)
    left, chain.end = chain.end, None
    try:
        parser = Parser(maths, language)
        if parser.next not in (*RELATIONS, "=<", "=>"):
            left = parser.expression()
            if not parser.next and not reason:
                chain.end = left
                return
        relation = parser.relation()
        chain.end = right = parser.expression()
        parser.finish()
        if left is None:
            after_slip = "The line above has to be mended before this one can be checked."
            raise Slip(after_slip if chain.links else f"Start with something before `{relation}`.")
        link.claim = Claim(left, relation, right)
        link.reason = reason[0].strip(" \t.`'\"()") if reason else ALGEBRA
    except Slip as slip:
        link.fail("notation", str(slip))
    chain.links.append(link)
