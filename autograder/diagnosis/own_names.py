"""Call the items of a result by the names that the student's own `return` gives them."""

import ast
import re

from .evidence import OwnCode

ITEM = re.compile(r"\b[Ii]tem (\d+) of the result")
LONGEST_NAME = 40  # characters


def with_own_names(explanation: str, code: OwnCode | None, function: str) -> str:
    match code.returned_by(function) if code else []:
        case [ast.Tuple(items)] if not any(isinstance(item, ast.Starred) for item in items):
            names = {str(place): ast.unparse(item) for place, item in enumerate(items, 1)}
        case _:
            return explanation

    def named(found: re.Match[str]) -> str:
        name = names.get(found[1], "")
        return f"{found[0]} (your `{name}`)" if 0 < len(name) <= LONGEST_NAME else found[0]

    return ITEM.sub(named, explanation)
