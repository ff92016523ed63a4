"""What a student might do to hide a copy. It shares no code with the detector."""

import ast
import json
import random
import re
import textwrap
from collections.abc import Iterator
from typing import Any

REMARKS = ("# my own attempt", "# work it out", "# checked this twice", "# TODO tidy up")
SIMPLE = (ast.Assign, ast.FunctionDef, ast.Import, ast.ImportFrom)


def disguised_notebook(content: bytes, chance: random.Random, keep: set[str]) -> bytes:
    """`keep` are the names that the checks ask for. Answers also swap places with each other."""
    notebook = json.loads(content)
    cells: list[dict[str, Any]] = notebook["cells"]
    places = [n for n, c in enumerate(cells) if c["metadata"].get("nbgrader", {}).get("solution")]
    for cell in (cells[place] for place in places):
        text = "".join(cell["source"])
        is_code = cell["cell_type"] == "code"
        cell["source"] = disguised_code(text, chance, keep) if is_code else rewrapped(text, chance)
    if len(places) > 1:
        a, b = chance.sample(places, 2)
        cells[a], cells[b] = cells[b], cells[a]
    return json.dumps(notebook).encode()


def rewrapped(text: str, chance: random.Random) -> str:
    sentences = re.split(r"(?<=\.) ", text)
    chance.shuffle(sentences)
    return textwrap.fill(" ".join(sentences), chance.randint(30, 70))


def disguised_code(code: str, chance: random.Random, keep: set[str]) -> str:
    """New names, statements in another order, other comments and another layout."""
    try:
        tree = ast.parse(code)
    except SyntaxError:
        return f"{chance.choice(REMARKS)}\n{code}"
    _rename(tree, chance, keep)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or node.body
        if isinstance(node, ast.Module | ast.FunctionDef | ast.For):
            _reorder(node.body, chance)
    return "\n".join(_laid_out(ast.unparse(tree), chance))


def _rename(tree: ast.Module, chance: random.Random, keep: set[str]) -> None:
    nodes = list(ast.walk(tree))
    names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    names |= {n.name for n in nodes if isinstance(n, ast.FunctionDef)}
    names -= keep | {n.arg for n in nodes if isinstance(n, ast.keyword)}
    new = {name: f"{chance.choice('pqtuv')}{chance.randrange(10**6)}" for name in sorted(names)}
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = new.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = new.get(node.arg, node.arg)
        elif isinstance(node, ast.FunctionDef):
            node.name = new.get(node.name, node.name)


def _reorder(body: list[ast.stmt], chance: random.Random) -> None:
    for at in range(len(body) - 1):
        a, b = body[at : at + 2]
        is_free = not (_names(a, True) & _names(b, False) or _names(b, True) & _names(a, False))
        if isinstance(a, SIMPLE) and isinstance(b, SIMPLE) and is_free and chance.random() < 0.7:
            body[at : at + 2] = b, a


def _names(statement: ast.stmt, only_set: bool) -> set[str]:
    roots: list[Any] = [statement]
    if only_set:
        roots = getattr(statement, "targets", [])
    names = {n.id for root in roots for n in ast.walk(root) if isinstance(n, ast.Name)}
    names |= {alias.asname or alias.name for alias in getattr(statement, "names", [])}
    return names | ({statement.name} if isinstance(statement, ast.FunctionDef) else set())


def _laid_out(code: str, chance: random.Random) -> Iterator[str]:
    for line in code.split("\n"):
        text = line.lstrip()
        indent = " " * ((len(line) - len(text)) // 2)
        if chance.random() < 0.3:
            yield indent + chance.choice(REMARKS)
        if "'" not in text and '"' not in text:
            text = text.replace(" = ", "=").replace(" * ", "*")
            if text.startswith("return ") and chance.random() < 0.5:
                text = f"return (\n{indent}    {text.removeprefix('return ')}\n{indent})"
        elif '"' not in text and "\\'" not in text:
            text = text.replace("'", '"')
        yield indent + text
