"""Read the source of a function, a lambda or a class in `solutions`, and make variations on it."""

import ast
import inspect
import itertools
import linecache
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import FunctionType
from typing import Any

Node = ast.FunctionDef | ast.ClassDef | ast.Lambda
_edits = itertools.count(1)


@dataclass(frozen=True)
class Definition:
    text: str  # as written, without its decorators
    names: dict[str, Any]  # the globals that it runs among

    @property
    def tree(self) -> Any:
        """Parse the text afresh, so that the caller may change the tree."""
        if self.text.startswith("lambda"):
            return ast.parse(f"({self.text})", mode="eval").body
        return ast.parse(self.text).body[0]

    def also_saying(self, sentences: Sequence[str]) -> "Definition":
        """Add a paragraph to the docstring of a function or a class, or give it one."""
        tree, lines = self.tree, self.text.split("\n")
        first = tree.body[0]
        if not sentences or first.lineno == tree.lineno:
            return self
        start = min(node.lineno for node in [first, *getattr(first, "decorator_list", [])]) - 1
        if (old := ast.get_docstring(tree)) is None:
            while lines[start - 1].lstrip().startswith("#"):
                start -= 1
        end = start if old is None else first.end_lineno
        text = "\n\n".join(filter(None, [old, textwrap.fill(" ".join(sentences), 88)]))
        escaped = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
        lines[start:end] = [textwrap.indent(f'"""{escaped}\n"""', " " * first.col_offset)]
        return Definition("\n".join(lines), self.names)


def definition_of(code: Any) -> Definition:
    """Find the source of a function or a class.

    Raise ValueError for code that cannot stand by itself, such as a closure.
    """
    code = inspect.unwrap(code)
    methods = vars(code).values() if isinstance(code, type) else [code]
    function = next((f for f in methods if isinstance(f, FunctionType) and _lines(f)), None)
    if function is not None and (isinstance(code, type) or not function.__closure__):
        text = "".join(_lines(function))
        found = [node for node in _definitions(text) if _is_source_of(node, code, function)]
        if found:
            node = max(found, key=lambda node: (node.lineno, node.col_offset))  # the innermost
            source = ast.get_source_segment(text, node, padded=not isinstance(node, ast.Lambda))
            return Definition(textwrap.dedent(source or ""), function.__globals__)
    name = getattr(code, "__qualname__", code)
    raise ValueError(f"{name} must be a plain function or class, at the top level of its file")


def edited(code: Any, changes: Mapping[str, str]) -> Any:
    """Return a copy of the function or class, with pieces of its text replaced."""
    definition = definition_of(code)
    text, tree = definition.text, definition.tree
    if ast.get_docstring(tree) and len(tree.body) > 1:
        text = text.replace(ast.get_source_segment(text, tree.body[0]) or "", '""', 1)
    for old, new in changes.items():
        if text.count(old) != 1:
            raise ValueError(
                f"{old!r} stands {text.count(old)} times in `{tree.name}`, and not once"
            )
        text = text.replace(old, new)
    file, made = f"<change {next(_edits)} to {tree.name}>", dict[str, Any]()
    linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
    exec(compile(text, file, "exec"), definition.names, made)
    return made[tree.name]


def _lines(function: FunctionType) -> list[str]:
    linecache.checkcache(function.__code__.co_filename)
    return linecache.getlines(function.__code__.co_filename)


@lru_cache(64)
def _definitions(text: str) -> list[Node]:
    return [node for node in ast.walk(ast.parse(text)) if isinstance(node, Node)]


def _is_source_of(node: Node, code: Any, function: FunctionType) -> bool:
    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
    if getattr(node, "name", "<lambda>") != code.__name__:
        return False
    if isinstance(node, ast.ClassDef):
        return first <= function.__code__.co_firstlineno <= (node.end_lineno or first)
    if isinstance(node, ast.Lambda):  # several may share a line
        span = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
        steps = [p for p in function.__code__.co_positions() if p[3]]
        return all(span[0] < (line or 0, column or 0) <= span[1] for line, _, column, _ in steps)
    return first == function.__code__.co_firstlineno
