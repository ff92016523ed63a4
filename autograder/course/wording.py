"""Tells an edit that only rewords the message of a known mistake from any other edit."""

import ast
import hashlib
from dataclasses import dataclass, field
from typing import Self

from .contents import assignment_files
from .fingerprint import course_digest
from .settings import Course


@dataclass(frozen=True)
class Wording:
    rest: str  # a digest of the assignment with those messages left out
    messages: dict[str, list[str]] = field(default_factory=dict)  # by the mistake's id

    @classmethod
    def of(cls, course: Course, assignment: str) -> Self:
        files, code = assignment_files(course, assignment), hashlib.sha256()
        messages: dict[str, list[str]] = {}
        for name in sorted(files):
            if name.startswith("solutions/") and name.endswith(".py"):
                try:
                    tree = ast.parse(files[name].read_bytes())
                except (SyntaxError, ValueError):
                    continue
                for id, message in filter(None, map(_message_in, ast.walk(tree))):
                    messages.setdefault(id, []).append(str(message.value))
                    message.value = ""
                code.update(f"{name}\0{ast.dump(tree)}".encode())
                del files[name]
        return cls(code.hexdigest() + course_digest(course, assignment, files), messages)

    def reworded_since(self, earlier: Self) -> set[str] | None:
        """The ids of the mistakes. None if anything else has changed."""
        if self.rest != earlier.rest:
            return None
        return {id for id in self.messages if self.messages[id] != earlier.messages.get(id)}


def _message_in(node: ast.AST) -> tuple[str, ast.Constant] | None:
    """Only where it is plain text in its usual place. Any other counts as part of the rest."""
    match node:
        case ast.Call(func=ast.Attribute(attr="mistake" | "typed_mistake"), args=given):
            if len(given) == 3 and isinstance(given[2], ast.Dict):  # id, message, change
                given = given[:2]
            elif len(given) == 3:  # value, id, message
                given = given[1:]
            match given, [keyword.arg for keyword in node.keywords]:
                case [ast.Constant(str(id)), ast.Constant(str()) as message], [] | ["change"]:
                    return id, message
        case ast.FunctionDef(
            decorator_list=[ast.Attribute(attr="mistake")],
            body=[ast.Expr(ast.Constant(str()) as message), *_],
        ):
            return node.name.replace("_", "-"), message
    return None
