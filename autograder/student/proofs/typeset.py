"""Writes expressions as plain text and as MathML, which a browser sets without any script."""

from collections.abc import Sequence
from html import escape

from autograder.student.notes import LOOKS, inline_html
from autograder.words import shorten

from .chains import Chain, Link
from .notation import Claim, Term

BINDING = {"+": 1, "-": 1, "neg": 1, "*": 2, "/": 2, "^": 3}
SIGNS = {"=": "=", "<=": "≤", ">=": "≥", "<": "&lt;", ">": "&gt;", "+": "+", "-": "−", "*": "·"}
CELL = 'style="text-align:{};padding:.3em .35em;border:0;background:none;vertical-align:middle"'


def _needs_brackets(term: Term, place: int) -> bool:
    """Tell whether this part of the term needs brackets when it is written on one line."""
    inner, outer = BINDING.get(term.parts[place].kind, 4), BINDING[term.kind]
    return inner < outer or (inner == outer and (place == 1 or term.kind in ("^", "neg")))


def _number(term: Term) -> str:
    return str(term.value) if term.value.denominator == 1 else repr(float(term.value))


def plain_text(term: Term, index: str = "k") -> str:
    if not term.parts:
        name = f"{term.name}_{term.index}" if term.index else term.name
        return name or _number(term)
    parts = [plain_text(part, index) for part in term.parts]
    if term.kind == "sum":
        return f"sum({parts[0]}{f' for {index} != {term.index}' if term.index else ''})"
    parts = [
        f"({part})" if _needs_brackets(term, place) else part for place, part in enumerate(parts)
    ]
    if len(parts) == 2:
        return f" {term.kind} ".join(parts)
    return f"-{parts[0]}" if term.kind == "neg" else f"{parts[0]}^{term.value}"


def _mathml(term: Term, index: str) -> str:
    if term.kind == "number":
        return f"<mn>{_number(term)}</mn>"
    if not term.parts:
        name, _, below = (f"{term.name}_{term.index}").partition("_")
        letter = f"<mi>{escape(name)}</mi>"
        if len(name) == 4 and name.endswith("bar"):
            letter = f'<mover accent="true"><mi>{escape(name[0])}</mi><mo>¯</mo></mover>'
        below = escape(below.rstrip("_"))
        return f"<msub>{letter}<mi>{below}</mi></msub>" if below else letter
    parts = [f"<mrow>{_mathml(part, index)}</mrow>" for part in term.parts]
    if term.kind == "/":
        return f"<mfrac>{parts[0]}{parts[1]}</mfrac>"
    if term.kind == "sum":
        over = f"<mi>{index}</mi>" + (f"<mo>≠</mo><mi>{term.index}</mi>" if term.index else "")
        body = _in_brackets(parts[0]) if BINDING.get(term.parts[0].kind) == 1 else parts[0]
        return f"<munder><mo>∑</mo><mrow>{over}</mrow></munder>{body}"
    for place, part in enumerate(term.parts):
        # A sum would seem to run on over whatever follows it.
        runs_on = part.kind == "sum" and place == 0 and term.kind in ("*", "^")
        if runs_on or (_needs_brackets(term, place) and (part.kind != "/" or term.kind == "^")):
            parts[place] = _in_brackets(parts[place])
    if term.kind == "^":
        return f"<msup>{parts[0]}<mn>{term.value}</mn></msup>"
    return (
        f"<mo>−</mo>{parts[0]}"
        if term.kind == "neg"
        else f"<mo>{SIGNS[term.kind]}</mo>".join(parts)
    )


def _in_brackets(mathml: str) -> str:
    return f"<mrow><mo>(</mo>{mathml}<mo>)</mo></mrow>"


def _math(mathml: str) -> str:
    return f'<math displaystyle="true" style="font-size:1.15em">{mathml}</math>'


def claim_html(claim: Claim, index: str) -> str:
    sides = [f"<mrow>{_mathml(side, index)}</mrow>" for side in (claim.left, claim.right)]
    unless = f" for every {index} but {claim.unless}" if claim.unless else ""
    return _math(f"<mo>{SIGNS[claim.relation]}</mo>".join(sides)) + unless


def table(rows: Sequence[Sequence[str]], right: int = -1) -> str:
    """Lay out cells that are HTML already. The column `right` is set flush right."""
    body = "".join(
        '<tr style="background:none">'
        + "".join(
            f"<td {CELL.format('right' if place == right else 'left')}>{cell}</td>"
            for place, cell in enumerate(row)
        )
        + "</tr>"
        for row in rows
    )
    style = "width:auto;margin:.4em 0;font-size:1em;table-layout:auto"
    return f'<div style="overflow-x:auto"><table style="{style}">{body}</table></div>'


def proof_figure(chains: Sequence[Chain], index: str) -> tuple[str, str]:
    """Draw the proof with each link marked, as HTML and as text."""
    rows, lines = [], []
    for chain in chains:
        if chain.name and not chain.is_sequel:
            rows.append(["", f"<em>lemma {escape(chain.name)}</em>", "", ""])
            lines.append(f"lemma {chain.name}:")
        for link in chain.links:
            state = "referred" if link.is_unproved else "passed" if link.holds else "failed"
            symbol, colour = LOOKS[state]
            mark = f'<span style="color:{colour}">{symbol}</span>&nbsp;line&nbsp;{link.line}'
            rows.append([mark, *_link_cells(link, link is chain.links[0], index)])
            lines.append(f"{symbol} line {link.line}: {link.text[:200]}")
    return table(rows, right=1), "\n".join(lines)


def _link_cells(link: Link, first: bool, index: str) -> list[str]:
    if link.claim is None:
        return ["", f"<code>{escape(link.text[:200])}</code>", ""]
    left = _math(_mathml(link.claim.left, index)) if first else ""
    right = _math(f"<mo>{SIGNS[link.claim.relation]}</mo>{_mathml(link.claim.right, index)}")
    if link.claim.unless:
        right += f" for {index} ≠ {link.claim.unless}"
    checked = ""
    if link.is_unproved:
        checked = (
            " (not decided)" if link.is_undecided else f" (checked up to {link.checked_up_to})"
        )
    by = "" if link.reason.startswith(("because ", "since ", "using ", "from ")) else "by "
    return [left, right, inline_html(f"{by}{shorten(link.reason, 80)}{checked}")]
