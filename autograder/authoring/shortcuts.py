"""Looks for the shortest proof that gets round a theorem's argument.

Such a proof has no idea in it: each of its expressions is a side of a goal or of a fact, perhaps
with facts put in. It is a shortcut if it is shorter than every right proof that the author knows.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from autograder.exercises.assignment import Assignment
from autograder.exercises.proofs import Proof
from autograder.student.proofs.chains import read_chains
from autograder.student.proofs.notation import Claim, Term
from autograder.student.proofs.theorem import Theorem
from autograder.student.proofs.typeset import plain_text

MOST_EXPRESSIONS, MOST_REASONS = 16, 3


def shortcuts(assignment: Assignment) -> Iterator[tuple[str, bool]]:
    """Yield a message for each shortcut, and whether its theorem asks for small steps."""
    for exercise in assignment.exercises:
        for part in exercise.parts:
            if not isinstance(part, Proof):
                continue
            theorem = part.theorem
            model = exercise.answer.model if exercise.answer else ""
            known = [*_strings_in(model), *part.known.alternatives]
            lengths = [_length(theorem, text) for text in known if theorem.review(text).share == 1]
            steps = shortest_proof(theorem)
            if steps and len(steps) < min(lengths, default=2):
                forbid = "weaken the facts" if theorem.small_steps else "set `small_steps=True`"
                message = (
                    f"{exercise.id}: this proof of `{part.label}` earns full marks, and is shorter "
                    f"than yours. If it is fair, declare it right; if not, {forbid}."
                )
                yield "\n    ".join([message, *steps]), theorem.small_steps


def shortest_proof(theorem: Theorem) -> list[str]:
    """Find the lines of the shortest proof, or none if each needs an expression of its own."""
    search = Search(theorem)
    chains = [search.chain_to(goal) for goal in search.checker.goals]
    steps = list(dict.fromkeys(step for chain in chains for step in chain))
    return steps if all(chains) and theorem.review("\n".join(steps)).share == 1 else []


class Search:
    def __init__(self, theorem: Theorem) -> None:
        self.theorem, self.checker = theorem, theorem.new_checker()
        facts = self.checker.facts
        self.facts = tuple(claim for claims in facts.values() for claim in claims)
        self.reasons = [
            " and ".join(names) or "algebra"
            for count in range(MOST_REASONS + 1)
            for names in combinations(facts, count)
        ]

    def chain_to(self, goal: Claim) -> list[str]:
        """Search breadth first, so that the first chain to reach the goal is the shortest."""
        expressions = self._expressions(goal)
        seen, waiting = {(goal.left, "=")}, [(goal.left, "=", list[str]())]
        for left, shown, steps in waiting:
            for right in expressions:
                for relation in dict.fromkeys(["=", goal.relation.strip("=") + "=", goal.relation]):
                    so_far = min({shown, relation} - {"="}, key=len, default="=")
                    if (right, so_far) in seen or right == left:
                        continue
                    if step := self._step(Claim(left, relation, right)):
                        allows_equal = len(goal.relation) == 2  # as `<=` and `>=` do
                        if right == goal.right and (allows_equal or so_far == goal.relation):
                            return [*steps, step]
                        seen.add((right, so_far))
                        waiting.append((right, so_far, [*steps, step]))
        return []

    def _expressions(self, goal: Claim) -> list[Term]:
        found = [goal.right, goal.left]
        equations = [fact for fact in self.facts if fact.relation == "="]
        rules = [rule for c in equations for rule in ((c.left, c.right), (c.right, c.left))]
        for term in found:
            rewritten = dict.fromkeys(_replaced(term, *rule) for rule in rules if rule[0].name)
            found += [t for t in rewritten if t not in found][: MOST_EXPRESSIONS - len(found)]
        sides = [side for c in (*self.checker.goals, *self.facts) for side in (c.left, c.right)]
        return list(dict.fromkeys(found + sides))

    def _step(self, claim: Claim) -> str:
        if not self.checker.is_likely(self.facts, claim):
            return ""
        index = self.checker.language.index
        maths = f"{plain_text(claim.left, index)} {claim.relation} {plain_text(claim.right, index)}"
        for reason in self.reasons:
            line = f"{maths}   by {reason}"
            checker = self.theorem.new_checker()
            checker.explains = False
            chains = read_chains(line, checker.language, checker.facts)
            checker.check_links(chains)
            if chains[0].holds:
                return line
        return ""


def _replaced(term: Term, old: Term, new: Term) -> Term:
    return new if term == old else term.with_parts(_replaced(p, old, new) for p in term.parts)


def _strings_in(code: str) -> Sequence[str]:
    """List the strings in an answer cell, of which one is the model proof."""
    try:
        nodes = ast.walk(ast.parse(code))
    except SyntaxError:  # it has a line for IPython
        return re.findall(r'"""(.*?)"""', code, re.DOTALL)
    return [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def _length(theorem: Theorem, proof: str) -> int:
    checker = theorem.new_checker()
    return sum(len(chain.links) for chain in read_chains(proof, checker.language, checker.facts))
