"""Reads a proof's text into chains of links. A slip spoils its own line and no other."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from .conditions import Condition, without_comparisons_of_indices
from .notation import RELATIONS, Claim, Language, Slip, Term
from .parser import Parser, names_in, unclosed_brackets
from .reasons import ALGEBRA, cited, split_reason
from .spelling import in_plain_spelling, with_backslashes

LONGEST, MOST_LINES = 4000, 40
LEMMA = re.compile(r"lemma(?:\b|(?=\d))\s*(?:([\w\s()-]*):|(\w*)\.?)(.*)", re.IGNORECASE)
CONTINUES = re.compile(r"[=<>]")
LEAD_IN = re.compile(
    r"(?:(?:step\s*)?(?:\d+[.):]|\(\d+\))\s+|[A-Za-z][A-Za-z\d ]*:(?!=)\s*|=+>\s*(?=.*[=<>])|"
    r"(?:so|then|thus|hence|therefore|now|and|also|finally|first|next|we have|we get|"
    r"we know|note|that)\b[,\s]*)*",
    re.IGNORECASE,
)
AIM = re.compile(r"(goal|claim|theorem|to prove|to show)[\w ]*:", re.IGNORECASE)
REASON_FIRST = re.compile(r"((?:by|using|from) [\w ]+)[,:]\s*(.*[=<>].*)", re.IGNORECASE)
SIGN_OFF = re.compile(r"(\(?\b(q\.?e\.?d|as required)\b\.?\)?|[∎□■✓])$", re.IGNORECASE)
NEXT_STEP = re.compile(r"(\bby \w+)[,;]? (?=[<>=].*\bby\b)")  # on the same line


@dataclass(eq=False)
class Link:
    line: int
    text: str
    claim: Claim | None = None
    reason: str = ALGEBRA
    problem: str = ""
    kind: str = ""  # of problem
    facts: frozenset[str] = frozenset()  # that it rests on, through any lemma
    in_doubt: bool = False  # a person might read the line in another way
    checked_up_to: int = 0  # the size, if it holds but is not proved for every size
    is_undecided: bool = False  # z3 could neither prove it nor refute it

    @property
    def is_unproved(self) -> bool:
        """Tell whether it holds only by the benefit of the doubt."""
        return self.holds and (self.is_undecided or bool(self.checked_up_to))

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
    condition: Condition = Condition()
    remarks: list[int] = field(default_factory=list)  # lines of words, with maths that is not read
    is_sequel: bool = False  # of the chain above, in the same lemma

    @property
    def holds(self) -> bool:
        return bool(self.links) and all(link.holds for link in self.links)

    @property
    def facts(self) -> frozenset[str]:
        return frozenset().union(*(link.facts for link in self.links))

    @property
    def conclusion(self) -> Claim | None:
        """Claim what follows about the chain's two ends.

        Return None if its inequalities point both ways, since nothing follows then.
        """
        claims = [link.claim for link in self.links if link.claim]
        relations = {claim.relation for claim in claims} - {"="}
        if len({relation[0] for relation in relations}) > 1:
            return None
        relation = min(relations, key=len, default="=")
        return Claim(claims[0].left, relation, claims[-1].right, self.condition.unless)


@dataclass
class Line:
    number: int
    text: str
    remark: str
    indent: int


def read_chains(text: str, language: Language, facts: Collection[str]) -> list[Chain]:
    lines = list(_lines(text[: LONGEST + 1]))
    if len(text) > LONGEST or len(lines) > MOST_LINES:
        problem = f"A proof may have {MOST_LINES} lines and {LONGEST:,} characters. Shorten it."
        return [Chain(links=[Link(1, "", problem=problem, kind="notation")])]
    lemmas = filter(None, (LEMMA.fullmatch(line.text) for line in lines))
    citable = [*facts, *map(_lemma_name, lemmas)]
    chains, heading = [Chain()], None
    for line in _with_steps_joined(lines, language, citable):
        if lemma := LEMMA.fullmatch(line.text):
            chains.append(Chain(_lemma_name(lemma)))
            heading, line = line, replace(line, text=lemma[3].strip())
        elif heading and line.indent <= heading.indent:
            heading = None
        part = re.match(r"\(([ab]|i+)\) ", line.text)
        if part and not names_in(part[1], language):
            line = replace(line, text=line.text[part.end() :])
        written = _without_sign_off(LEAD_IN.sub("", line.text, count=1))
        maths, reason = split_reason(written, language, citable)
        is_aim = reason is None and AIM.match(line.text)
        if is_aim or not maths or _is_remark(written, language):
            if CONTINUES.search(written) and not is_aim:
                chains[-1].remarks.append(line.number)
            continue
        if not CONTINUES.match(written) and (chains[-1].links or chains[-1].end):
            # Chains that are indented under a lemma's name all belong to it.
            chains.append(Chain(chains[-1].name, is_sequel=True) if heading else Chain())
        if reason is None and cited(line.remark, citable):
            reason = line.remark.strip().removeprefix("by ")
        _read_line(Link(line.number, line.text), maths, reason, chains[-1], language)
    remarks = [number for chain in chains for number in chain.remarks]
    chains = [replace(chain, remarks=[]) for chain in chains if chain.links]
    if chains:
        chains[0].remarks = remarks
    if lines and not chains:
        problem = "There is no step here yet. A step has two sides, with `=`, `<=` or `>=` between."
        return [Chain(links=[Link(lines[0].number, lines[0].text, None, "", problem, "notation")])]
    return chains


def _without_sign_off(text: str) -> str:
    return SIGN_OFF.sub("", text.rstrip(" .,;")).rstrip(" .,;")


def _lemma_name(lemma: re.Match[str]) -> str:
    name = (lemma[1] or lemma[2] or "").strip()
    return name.partition("(")[0].strip() or name.strip("() ") or "lemma"


def _lines(text: str) -> Iterator[Line]:
    text = re.sub(r"\A\s*\n", "", with_backslashes(text))
    for number, line in enumerate(text.splitlines(), start=1):
        kept, _, remark = line.partition("#")
        if plain := in_plain_spelling(kept):
            if first := REASON_FIRST.fullmatch(plain):
                plain = f"{_without_sign_off(first[2])} {first[1]}"
            for step in NEXT_STEP.sub(r"\1\n", plain).splitlines():
                yield Line(number, step, remark, len(kept) - len(kept.lstrip()))


def _with_steps_joined(
    lines: list[Line], language: Language, citable: Collection[str]
) -> list[Line]:
    """Join a long step that runs over several lines, and a reason on a line of its own."""
    joined = lines[:1]
    for line in lines[1:]:
        above = joined[-1]
        maths, reason = split_reason(above.text, language, citable)
        is_open = maths.endswith(tuple("+-*/=([")) or maths.count("(") > maths.count(")")
        own_maths, _ = split_reason(line.text, language, citable)
        has_relation = bool(CONTINUES.search(without_comparisons_of_indices(own_maths, language)))
        is_reason = not own_maths and bool(CONTINUES.search(maths))
        is_rest = is_open or bool(re.match(r"[-+*/].*\w", line.text))
        runs_on = is_reason or (is_rest and not has_relation and not _is_remark(maths, language))
        if reason is None and runs_on and not (LEMMA.fullmatch(line.text) or maths.endswith(":")):
            joined[-1] = replace(above, text=f"{above.text} {line.text}", remark=line.remark)
        else:
            joined.append(line)
    return joined


def _is_remark(text: str, language: Language) -> bool:
    """Tell whether a line is mere words, such as `Now expand the square`, which earn nothing."""
    words = re.findall(r"[A-Za-z]\w*", text)
    prose = [w for w in words if not (names_in(w, language) or w.lower().startswith("sum"))]
    if not CONTINUES.search(text):
        return not re.search(r"\w", text) or (bool(prose) and prose[0] == words[0])
    return len(prose) > 2 and prose[:3] == words[:3] and text[0].isalpha()


def _read_line(
    link: Link, maths: str, reason: str | None, chain: Chain, language: Language
) -> None:
    left, chain.end = chain.end, None
    try:
        if unclosed_brackets(maths) and reason and not unclosed_brackets(link.text):
            raise Slip(f"`{reason[:30]}` is read as a reason. Close the brackets before it.")
        parser = Parser(maths, language)
        if parser.next not in (*RELATIONS, "=<", "=>"):
            left = parser.expression()
            if not parser.next and reason is None:
                chain.end = left
                return
        steps = [(parser.relation(), parser.expression())]
        while parser.next in RELATIONS:
            steps.append((parser.relation(), parser.expression()))
        condition = parser.condition() or chain.condition
        parser.finish()
        chain.end = steps[-1][1]
        if left is None:
            after_slip = "The line above has to be mended before this one can be checked."
            raise Slip(
                after_slip if chain.links else f"Start with something before `{steps[0][0]}`."
            )
        if chain.condition and chain.condition != condition:
            raise Slip("This chain already has another condition. Start a new chain.")
    except Slip as slip:
        link.fail("notation", str(slip))
        chain.links.append(link)
        return
    chain.condition = condition
    if condition.only:  # the steps above must meet this one at the same index
        for above in chain.links:
            above.claim = above.claim and condition.applied_to(above.claim, language.index)
    link.in_doubt = parser.in_doubt
    link.reason = ALGEBRA if reason is None else _tidied(reason)
    for relation, right in steps:
        claim = condition.applied_to(Claim(left, relation, right), language.index)
        chain.links.append(replace(link, claim=claim))
        left = right


def _tidied(reason: str) -> str:
    reason = reason.strip(" \t.'\"")
    return reason.strip("()[]") if len(re.findall(r"[][()]", reason)) % 2 else reason
