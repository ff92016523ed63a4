"""Cut code and prose into passages, whose fingerprints survive a disguise.

Nothing here parses Python, so that code with a syntax error is read like any other.
"""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from zlib import crc32

CODE_RUN, PROSE_RUN = 5, 4  # tokens, and words, in one fingerprint
TOKEN = re.compile(
    r"""(?P<skip>\#[^\n]*|\\\n)
    |(?P<string>(?i:[rbfu]{0,2})
        (?:\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?))
    |(?P<number>(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)
    |(?P<name>\w+)
    |(?P<sign>\.\.\.|[-+*/<>=!]=|\*\*|//|\n|\S)""",
    re.VERBOSE,
)
DEFINED = re.compile(r"\b(?:def|class|as)[ \t]+(\w+)|^(\w+)[ \t]*=", re.MULTILINE)
BLOCKS = frozenset({"if", "elif", "else", "for", "while", "def", "with", "try", "except"})
NEVER_IN_BRACKETS = frozenset({"def", "class", "return", "while", "import"})
LAYOUT = frozenset("(),")  # formatters add and remove these
BUILT_IN = frozenset(dir(builtins))
Token = tuple[str, str, int]  # its kind, its text and its line


@dataclass(frozen=True)
class Passage:
    """A passage is a statement, a line of a proof, or a sentence."""

    lines: range
    prints: frozenset[int]


def defined_in(code: str) -> set[str]:
    return {function or name for function, name in DEFINED.findall(code)}


def code_passages(code: str, own: Set[str], asked: Set[str]) -> Iterator[Passage]:
    """Yield a passage for each statement, and for each line of a proof.

    `own` holds the names that the student made up, and `asked` holds those that the exercises ask
    for.
    """
    found = [each for each in _statements(code) if each[0][1] not in ("import", "from")]
    own = own | {name for tokens in found for name in _variables(tokens)} - BUILT_IN
    for tokens in found:
        if all(kind == "string" or text in LAYOUT for kind, text, _ in tokens):
            continue  # a docstring is a comment
        if tokens[-1][1] == "..." or not tokens[-1][1].strip("\"' \n"):
            continue  # a blank that was not filled in
        words: list[str] = []
        variables: dict[str, int] = {}
        pattern = []
        for place, (kind, text, line) in enumerate(tokens):
            if kind == "string" and len(_lines_in(text)) > 1:
                yield from _proof_passages(_lines_in(text), line, "\n" in text)
            elif kind == "name" and _can_be_renamed(tokens, place, own, asked):
                words.append("_")
                pattern.append(variables.setdefault(text, len(variables)))
            elif text not in LAYOUT:
                words.append(_spelling(kind, text))
        if set(words) - {"_", "=", ":"} - asked - BLOCKS:
            whole = _fingerprint([*words, str(pattern)])
            yield Passage(range(tokens[0][2], tokens[-1][2] + 1), _runs(words, CODE_RUN) | {whole})


def prose_passages(text: str) -> Iterator[Passage]:
    """Yield a passage for each sentence. Line ends are ignored, since a copy may be rewrapped."""
    text, line = unicodedata.normalize("NFKC", text).casefold(), 0
    for sentence in re.split(r"(?<=[.!?。])(?!\d)|(?<=\n\n)", text):
        # Chinese and Japanese have no spaces, so each of their characters counts as a word.
        if words := re.findall(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+", sentence):
            first = line + sentence.removesuffix(sentence.lstrip()).count("\n")
            lines = range(first, first + sentence.strip().count("\n") + 1)
            yield Passage(lines, _runs(words, PROSE_RUN) | {_fingerprint(words)})
        line += sentence.count("\n")


def _statements(code: str) -> Iterator[list[Token]]:
    tokens: list[Token] = []
    line = depth = 0
    for match in TOKEN.finditer(code):
        kind, text = match.lastgroup or "", match[0]
        if depth and text in NEVER_IN_BRACKETS:  # a bracket was left open
            yield tokens
            tokens, depth = [], 0
        opens_block = text == ":" and bool(tokens) and tokens[0][1] in BLOCKS
        if not depth and (text in ("\n", ";") or opens_block):
            if tokens:
                yield tokens
            tokens = []
        elif kind != "skip" and text != "\n":
            tokens.append((kind, text, line))
            if text in ("(", "[", "{"):
                depth += 1
            elif text in (")", "]", "}"):
                depth = max(0, depth - 1)
        line += text.count("\n")
    if tokens:
        yield tokens


def _around(tokens: Sequence[Token], place: int) -> tuple[str, str]:
    before = tokens[place - 1][1] if place else ""
    return before, tokens[place + 1][1] if place + 1 < len(tokens) else ""


def _variables(tokens: Sequence[Token]) -> Iterator[str]:
    for place, (kind, text, _) in enumerate(tokens):
        if kind == "name":
            before, after = _around(tokens, place)
            if before != "." and after != "(":
                yield text


def _can_be_renamed(tokens: Sequence[Token], place: int, own: Set[str], asked: Set[str]) -> bool:
    name, (before, after) = tokens[place][1], _around(tokens, place)
    if before == ".":
        return place > 1 and tokens[place - 2][1] == "self"
    if keyword.iskeyword(name) or (not place and after == "=" and name in asked):
        return False
    return after != "(" or name in own


def _spelling(kind: str, text: str) -> str:
    if kind == "number":
        with suppress(ValueError):
            return repr(float(text))
    if kind == "string":
        return '"' + re.sub(r"\{[^{}]*\}", "{}", _lines_in(text)[0])
    return text


def _lines_in(string: str) -> list[str]:
    return re.split(r"\n|\\n", string.lstrip("rbfuRBFU").strip("\"'"))


def _proof_passages(lines: list[str], first: int, is_spread: bool) -> Iterator[Passage]:
    for offset, line in enumerate(lines):
        if words := re.findall(r"\w+|[^\s(),]", line.partition("#")[0]):
            at = first + offset if is_spread else first
            yield Passage(range(at, at + 1), _runs(words, CODE_RUN) | {_fingerprint(words)})


def _runs(words: Sequence[str], size: int) -> frozenset[int]:
    return frozenset(_fingerprint(words[at : at + size]) for at in range(len(words) - size + 1))


def _fingerprint(words: Sequence[str]) -> int:
    # Not `hash`, which would order the pairs differently in each process.
    return crc32(" ".join(words).encode(errors="replace"))
