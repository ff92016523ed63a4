"""Works out a number that was typed as text, such as `"95%"` or `"0.1 * 0.5 + 0.9"`."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping

LONGEST = 200
AGREEMENT = 0.5e-4  # between the two sides of an equals sign
# A comma counts as a decimal mark unless it could be grouping thousands.
NUMBER = re.compile(r"0,\d+|\d+,(?:\d{4,}|\d\d?(?!\d))|(?:\d*\.\d+|\d+\.?)(?:[eE][-+]?\d+)?")
SIGNS = str.maketrans({"−": "-", "×": "*", "x": "*", "·": "*", "÷": "/", "^": "**"})
OPERATIONS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def worked_out(text: str) -> float | None:
    """Return the value of the arithmetic, or None if the text is not plainly one number."""
    if len(text) > LONGEST:
        return None
    try:
        first, *others = (_value_of_side(side) for side in text.split("="))
    except (ZeroDivisionError, OverflowError):
        return math.nan
    except (SyntaxError, ValueError):
        return None
    return first if all(abs(other - first) <= AGREEMENT for other in others) else None


def _value_of_side(text: str) -> float:
    def in_brackets(number: re.Match[str]) -> str:
        return f"({float(number[0].replace(',', '.'))!r})"

    code = NUMBER.sub(in_brackets, text.translate(SIGNS)).strip()
    code = re.sub(r"(\([^()]*\)) *%", r"(\1 / 100.0)", code)
    if "#" in code:  # Python would drop the rest, which may be a second answer
        raise ValueError(text)
    return value_of(ast.parse(code, mode="eval").body, {})


def value_of(node: ast.expr, known: Mapping[str, float]) -> float:
    """Work out arithmetic on numbers and `known` names, without running any code."""
    match node:
        case ast.Constant(int(number) | float(number)) if not isinstance(number, bool):
            return float(number)
        case ast.Name(name) if name in known:
            return known[name]
        case ast.UnaryOp(sign, operand) if type(sign) in OPERATIONS:
            return OPERATIONS[type(sign)](value_of(operand, known))
        case ast.BinOp(left, sign, right) if type(sign) in OPERATIONS:
            return OPERATIONS[type(sign)](value_of(left, known), value_of(right, known))
    raise ValueError("this is not arithmetic")
