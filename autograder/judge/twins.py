"""Find out whether a plain test could have failed, by running a twin that contradicts it.

The twin takes the test's own path, but also tries each comparison with a decoy. An answer that
passes with the decoy has fooled that comparison. `sandbox/twin.py` is the child's side of this.
"""

import ast
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial

from autograder.notebook.statements import parse
from autograder.sandbox.outcomes import Code, Raised, Stopped
from autograder.sandbox.twin import BY_THE_ANSWER, FOOLED, LENIENT, TWIN, decoy_of

from .follower import Follower

COMPARES = re.compile(r"(?!.*(not|less|greater)).*(equals?|(all|is|assert)_?close)|eq_", re.I)
MAY_COMPARE = re.compile(r"check|verify|compare")  # if it is given the answer's result first
VERIFIES = re.compile(r"assert_?true|ok_", re.I)
ANY_NAME = re.compile(r".+")
WRAPPING_MAGIC = re.compile(r"\A\s*%%(time|capture)\b.*")
ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
CONTROL = Code("assert 1 == 2")
NOTHING_FAILS = "control"


@dataclass(frozen=True)
class TwinRun:
    fooled: frozenset[str] = frozenset()  # the sites that could not have failed
    has_finished: bool = False

    def fools_more_than(self, model: "TwinRun | None") -> bool:
        """Leave out each site that the model answer fools too, since its twin is not sound.

        Without a model answer, only a site that has shown itself to be sound counts.
        """
        if model is None:
            return any(name.endswith(BY_THE_ANSWER) for name in self.fooled)
        unsound = {name.removesuffix(LENIENT) for name in model.fooled}
        return any(not name.endswith((LENIENT, BY_THE_ANSWER)) for name in self.fooled - unsound)


def run_twin(test: str, answers: frozenset[str], follower: Follower) -> TwinRun:
    """Run the test's twin. `answers` are the names that students define, and so are no helpers."""
    twin = twin_of(test, answers)
    if twin is None or (ran := follower.run_for_last(twin)).stopped:
        return TwinRun()
    session, fooled = follower.session, set[str]()
    with suppress(Raised, Stopped):
        names = session.step(partial(session.get, FOOLED))
        if isinstance(names, list):
            fooled = {name for name in names if isinstance(name, str)}
    if not session.run(CONTROL).errors:
        fooled.add(NOTHING_FAILS)
    return TwinRun(frozenset(fooled), has_finished=not ran.errors)


@lru_cache(maxsize=2000)
def twin_of(test: str, answers: frozenset[str]) -> Code | None:
    tree = parse(WRAPPING_MAGIC.sub("", test))
    if tree is None:
        return None
    writer = _TwinWriter(f"at_{zlib.crc32(test.encode())}", answers)
    source = ast.unparse(writer.visit(tree))
    return Code(source, is_test=True, sites=tuple(writer.sites)) if writer.sites else None


class _TwinWriter(ast.NodeTransformer):
    """This adds names but no constants, so code that reads the twin finds a decoy in its place."""

    def __init__(self, prefix: str, answers: frozenset[str]) -> None:
        self._prefix, self._answers = prefix, answers
        self.sites: list[tuple[str, str]] = []

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.Compare(left, [ast.Eq()], [right]):
                site, actual, expected = self._site_for(left, right, may_swap=True)
                return ast.Compare(ast.Call(site, [actual], []), node.ops, [expected])
            case ast.Compare(
                ast.Call(ast.Name("abs") | ast.Attribute(attr="abs"), [ast.BinOp() as gap]),
                [ast.Lt() | ast.LtE()],
                [tolerance],
            ) if isinstance(gap.op, ast.Sub) and not self._uses_an_answer(tolerance):
                site, actual, expected = self._site_for(gap.left, gap.right, may_swap=True)
                return ast.Call(ast.Attribute(site, "near"), [actual, expected, tolerance], [])
            case ast.Compare(left, [ast.In()], [ast.List() | ast.Tuple()]):
                node.left = ast.Call(self._site(), [left], [])
            case ast.Compare(left, [order, *_]) if isinstance(order, ORDERS):
                node.left = ast.Call(self._site(), [left], [])
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        match node.args:
            case [first, second, *more] if self._compares(node) and not (
                _is_condition(first) or ast.Starred in (type(first), type(second))
            ):
                site, actual, expected = self._site_for(first, second, may_swap=False)
                arguments = [node.func, actual, expected, *more]
                return ast.Call(ast.Attribute(site, "helper"), arguments, node.keywords)
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.Expr:
        call = node.value
        is_verifier = isinstance(call, ast.Call) and self._is_verifier(call)
        self.generic_visit(node)
        if is_verifier and isinstance(call, ast.Call) and node.value is call:
            verifier = ast.Attribute(self._site(), "verifier")
            node.value = ast.Call(verifier, [call.func, *call.args], call.keywords)
        return node

    def _compares(self, call: ast.Call) -> bool:
        if self._calls(call, MAY_COMPARE):
            return self._uses_an_answer(call.args[0])
        return self._calls(call, COMPARES)

    def _uses_an_answer(self, node: ast.expr) -> bool:
        return any(isinstance(n, ast.Name) and n.id in self._answers for n in ast.walk(node))

    def _is_verifier(self, call: ast.Call) -> bool:
        if not call.args:
            return False
        return self._calls(call, ANY_NAME if _is_condition(call.args[0]) else VERIFIES)

    def _calls(self, call: ast.Call, pattern: re.Pattern[str]) -> bool:
        """Tell whether the function's name fits, and it is not the student's to write."""
        if self._uses_an_answer(call.func):
            return False
        match call.func:
            case ast.Name(id=name) | ast.Attribute(attr=name):
                return bool(pattern.fullmatch(name))
        return False

    def _site_for(
        self, actual: ast.expr, expected: ast.expr, may_swap: bool
    ) -> tuple[ast.expr, ast.expr, ast.expr]:
        """Make a site, and return it with its operands. A literal gives way to its decoy."""
        if may_swap and _decoy(actual) and not _decoy(expected):
            actual, expected = expected, actual
        if decoy := _decoy(expected):
            return self._site(ast.unparse(expected)), actual, decoy
        return self._site(), actual, expected

    def _site(self, literal: str = "") -> ast.expr:
        name = f"{self._prefix}_{len(self.sites)}"
        self.sites.append((name, literal))
        return ast.Attribute(ast.Name(TWIN), name)


def _is_condition(node: ast.expr) -> bool:
    return isinstance(node, ast.Compare | ast.BoolOp)


def _decoy(node: ast.expr) -> ast.expr | None:
    with suppress(ValueError, TypeError):
        return ast.parse(repr(decoy_of(ast.literal_eval(node))), mode="eval").body
    return None
