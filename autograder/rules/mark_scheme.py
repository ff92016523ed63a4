"""Reads the items of a rubric from a question's mark scheme."""

import re

BULLET = re.compile(r"^ {0,3}(?:[-*+]|\d+[.)]) +(.+(?:\n {2,}\S.*)*)", re.MULTILINE)
AMOUNTS = {
    "half a": 0.5,
    "a half": 0.5,
    "½": 0.5,
    "a": 1,
    "one": 1,
    "two": 2,
    "three": 3,
    "four": 4,
}
AMOUNT = rf"(?P<amount>[-+]?\d+(?:[.,]\d+)?|{'|'.join(AMOUNTS)}) *(?:points?|pts?|marks?)\b"
STATED = (rf"^[(\[*]*{AMOUNT}[)\]*]*[ :.–—-]*(?:for +)?", rf" *[(\[]{AMOUNT}[)\]]\.?$")


def items_in(scheme: str, maximum: float) -> tuple[list[tuple[str, float]], bool]:
    """Return each item's words and points, and whether the scheme states all of those points."""
    bullets = [" ".join(bullet.split()) for bullet in BULLET.findall(scheme)]
    if not bullets:
        return [("Meets the mark scheme" if scheme.strip() else "Right", maximum)], True
    each = re.search(rf"\b{AMOUNT} +(?:for +)?each", BULLET.split(scheme)[0], re.IGNORECASE)
    found: list[tuple[str, float | None]] = []
    for bullet in bullets:
        stated = next(filter(None, (re.search(p, bullet, re.IGNORECASE) for p in STATED)), None)
        words = bullet.replace(stated[0], "", 1) if stated else bullet
        found.append((words[:1].upper() + words[1:], _amount(stated or each)))
    unstated = sum(points is None for _, points in found)
    rest = max(maximum - sum(points or 0 for _, points in found), 0) / (unstated or 1)
    return [(words, rest if points is None else points) for words, points in found], not unstated


def _amount(match: re.Match[str] | None) -> float | None:
    if match is None:
        return None
    word = match["amount"].lower()
    return AMOUNTS.get(word) or float(word.replace(",", "."))
