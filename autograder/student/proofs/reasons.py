"""Tells a line's reason from its maths, and finds the names that the reason cites."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from .notation import Claim, Language, Slip
from .parser import names_in, parse_claim

ALGEBRA = "algebra"
OPENERS = re.compile(r"by|since|because|using|use|from|as|via|defn?|definition|lemma|fact", re.I)
# Ways to say "by algebra", or "by what is true in every step".
ALGEBRA_WORDS = re.compile(
    r"\b(algebra|arithmetic|rearrang|expan[ds]|simplif|factor|linear|distribut|cancel|squar|"
    r"collect|combin|split|multipl|divid|divis|commut|associat|regroup|group|reorder|rewrit|pull|"
    r"add|subtract|non-?negativ|positiv|binomial|substitut|transitiv|above|previous|separat|drop)"
    r"|[<>=]",
    re.IGNORECASE,
)
GOAL_WORDS = re.compile(r"\b(goal|claim|theorem|milestone)", re.IGNORECASE)
Facts = Mapping[str, Sequence[Claim]]
WORD = re.compile(r"(?:^|(?<=[\s(\[,;:]))[A-Za-z]\w*(?![\w(])")


def split_reason(line: str, language: Language, citable: Collection[str]) -> tuple[str, str | None]:
    """Split a line into its maths and its reason, which is None if the line gives none."""
    for word in WORD.finditer(line):
        before, rest = line[: word.start()], line[word.start() :]
        if word[0].lower() != "by" and (names_in(word[0], language) or rest.startswith("from 1 ")):
            continue
        maths = before.rstrip(" ,;:([|")
        if maths.endswith(("--", "//", "<-", "->")):
            maths = maths.rstrip(" -/<>")
        if (
            OPENERS.fullmatch(word[0])
            or (not maths.endswith(tuple("+-*/=<>")) and _starts_reason(rest, citable))
            or (before.endswith((" (", " [")) and re.match(r"(?!sum|for)[A-Za-z]+ [a-z]{2}", rest))
        ):
            return maths, re.sub(r"^by\b[\s:]*", "", rest, flags=re.IGNORECASE)
    return line, None


def _starts_reason(text: str, citable: Collection[str]) -> bool:
    return bool(ALGEBRA_WORDS.match(text)) or any(_pattern(name).match(text) for name in citable)


def cited(reason: str, citable: Collection[str]) -> list[str]:
    """List the names that a reason cites.

    The longest name is looked for first, so that `error of mean` does not cite `mean`.
    """
    found = []
    for name in sorted(citable, key=lambda name: (-len(name), name not in reason, name)):
        reason, count = _pattern(name).subn(" ", reason)
        if count:
            found.append(name)
    return found


def formulas_in(reason: str, language: Language) -> list[Claim]:
    """Read the formulas in a reason such as `since R_m = 1 and n_m <= n_j`."""
    claims = []
    for piece in re.split(r"\b(?:and|since|because|as|using|from)\b|[,;:]", reason)[:6]:
        with suppress(Slip):
            claims.append(parse_claim(piece, language))
    return claims


def definitions_meant(reason: str, step: Claim, facts: Facts, language: Language) -> list[str]:
    """Find the facts that `by definition` means: those of the names that it gives or replaces."""
    if not re.search(r"\bdef(n|inition)?s?\b", reason, re.IGNORECASE):
        return []
    defined = {
        name: claim.left
        for name, (claim, *others) in facts.items()
        if claim.relation == "=" and claim.left.name and not others
    }
    terms = language.terms()
    named = {terms.get(word) for word in re.findall(r"\w+", reason)} & set(defined.values())
    replaced = set(step.left.walk()) ^ set(step.right.walk())
    return [name for name, term in defined.items() if term in (named or replaced)]


def is_algebra(reason: str) -> bool:
    """Tell whether a reason means "by algebra".

    A phrase such as `moving n inside` describes a move, but one odd word is a mistyped name.
    """
    is_phrase = len(reason.split()) > 1 and not re.search(r"\b(lemma|fact)\b", reason, re.I)
    return is_phrase or bool(ALGEBRA_WORDS.search(reason))


def _pattern(name: str) -> re.Pattern[str]:
    words = map(re.escape, re.split(r"[_\s]", name))
    return re.compile(rf"(?<!\w){'[-_ ]?'.join(words)}(?!\w)", re.IGNORECASE)
