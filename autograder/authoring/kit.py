"""The kit is the part of this package that a handout carries, for its self-checks."""

import re

from autograder.course.settings import KIT
from autograder.exercises.assignment import Assignment
from autograder.exercises.proofs import Proof
from autograder.intake.text import decode

KIT_PACKAGE = b'"""The self-checks that this notebook uses. Keep this folder beside it."""\n'
LADDER = KIT.parent / "ladder"
WORDS = KIT.parent / "words.py"
PROOF_CHECKER = KIT / "proofs"
TORCH_PROBES = KIT / "pytorch"
IMPORTS_THE_CHECKER = re.compile(
    rb"autograder\.student(?:\.|\s+import\s+(?:\([^)]*?|[^\n]*?))\bproofs\b"
)
REQUIREMENTS = "requirements.txt"
SOLVER = "z3-solver>=4.15.4"
LISTS_THE_SOLVER = re.compile(r"(?i)\s*z3[-_.]solver\b")


def kit_files(assignment: Assignment) -> dict[str, bytes]:
    """Return the files to add to a handout. Only one with a proof gets the checker and z3."""
    if assignment.is_plain:
        return {}
    paths = {*KIT.rglob("*.py"), *LADDER.glob("*.py"), WORDS}
    files = {"autograder/__init__.py": KIT_PACKAGE}
    if _has_a_proof(assignment):
        files[REQUIREMENTS] = _requirements_with_solver(assignment)
    else:
        paths -= set(PROOF_CHECKER.rglob("*.py"))
    if not any(b"torch" in code for code in _public_code(assignment)):
        paths -= set(TORCH_PROBES.rglob("*.py"))
    return files | {p.relative_to(KIT.parents[1]).as_posix(): p.read_bytes() for p in sorted(paths)}


def _has_a_proof(assignment: Assignment) -> bool:
    """Tell whether the handout needs the proof checker.

    A worked example counts too, though no exercise marks it.
    """
    if any(isinstance(part, Proof) for part in assignment.parts):
        return True
    return any(map(IMPORTS_THE_CHECKER.search, _public_code(assignment)))


def _public_code(assignment: Assignment) -> list[bytes]:
    code = [slot.text.encode() for slot in assignment.slots]
    code += [path.read_bytes() for name, path in assignment.files.items() if name.endswith(".py")]
    return code


def _requirements_with_solver(assignment: Assignment) -> bytes:
    path = assignment.files.get(REQUIREMENTS)
    lines = decode(path.read_bytes()).lstrip("\ufeff").splitlines() if path else ["numpy"]
    if not any(map(LISTS_THE_SOLVER.match, lines)):
        lines.append(SOLVER)
    return "".join(f"{line}\n" for line in lines).encode()
