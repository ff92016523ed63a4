"""Quote what a hidden test said from its source, so that no word comes from a student's code.

The child's report only picks among the author's messages. A value in one is left out.
"""

import ast
import re
from collections.abc import Iterator

from autograder.notebook.statements import parse

GAP = "…"


def words_said(test: str, failed_line: int | None, said: str) -> list[str]:
    """List what the test printed, and the message of the `assert` or `raise` that ended it."""
    tree = parse(test)
    printed, failed = [], []
    for node in ast.walk(tree) if tree else ():
        match node:
            case ast.Call(func=ast.Name("print"), args=arguments):
                pieces = [piece for each in arguments for piece in (*_pieces(each), " ")]
                words = [piece.strip() for piece in pieces if piece != GAP and piece.strip()]
                if words and all(word in said for word in words):
                    printed.append((node.lineno, "".join(pieces).strip()))
            case ast.Assert(msg=ast.expr() as message) | ast.Raise(ast.Call(args=[message])):
                text = "".join(_pieces(message))
                is_here = failed_line in range(node.lineno, (node.end_lineno or 0) + 1)
                if is_here and text.strip(GAP):
                    failed.append(text)
    return [text for _, text in sorted(printed)] + failed


def _pieces(message: ast.expr) -> Iterator[str]:
    match message:
        case ast.Constant(str(text)):
            yield text
        case ast.JoinedStr(values):
            for value in values:
                yield from _pieces(value)
        case ast.BinOp(left, ast.Add(), right):
            yield from _pieces(left)
            yield from _pieces(right)
        case ast.BinOp(ast.Constant(str(text)), ast.Mod()):
            yield from _with_gaps(text, r"%[-+ #\d.]*[a-z]")
        case ast.Call(ast.Attribute(ast.Constant(str(text)), "format")):
            yield from _with_gaps(text, r"\{[^{}]*\}")
        case _:
            yield GAP


def _with_gaps(text: str, field: str) -> list[str]:
    return re.split(f"({GAP})", re.sub(field, GAP, text))
