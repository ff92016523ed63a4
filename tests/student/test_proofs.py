import gc
import random
import re
import runpy
from fractions import Fraction

import pytest
import z3

from autograder.student.proofs import every_size, solver, theorem
from tests.support import ROOT

DIGITS = runpy.run_path(ROOT / "source/digits/digits_proofs.py")
DERIVATION, CONSTANT_RULE = DIGITS["DERIVATION"], DIGITS["CONSTANT_RULE"]
BEST_CONSTANT = runpy.run_path(ROOT / "source/patients/patients_proofs.py")["BEST_CONSTANT"]


def forget():
    solver.solve.cache_clear()
    every_size.proves.cache_clear()


START = "A = sum(r_k) / n by accuracy\n"
END = "= sum(n_k / n * R_k) by recall\n"
SHARE = "A = sum(n_k / n * R_k) by weighted\n= n_m / n by constant\n"


@pytest.mark.parametrize(
    "proof",
    [
        START + END,
        START + "A " + END,  # the left side written again
        START + "= np.sum(n_k * R_k)\n  / n by recall",
        "sum(n_k / n * R_k) = sum(r_k) / n by recall\n= A by accuracy",
        "A\n== Σ(r_k)/n   By Accuracy.  # the definition\n= (1/n) · sum_k(R_k × n_k) by `recall`",
        START + "sum(n_k / n * R_k) = sum(r_k) / n by recall",  # from both ends
        "lemma right: r_k = n_k * R_k by recall\n" + START + "= sum(n_k*R_k)/n by lemma right",
        "A - sum(n_k / n * R_k) = A - sum(r_k) / n by recall\n= 0 by accuracy",
        (START + END).replace("=", "<=") + (START + END).replace("=", ">="),  # a bound each way
    ],
)
def test_any_valid_chain_is_accepted(proof):
    assert DERIVATION.review(proof).share == 1


@pytest.mark.parametrize(
    ("proof", "kind"),
    [
        ("A = sum(n_k / n * R_k)", "leap"),
        ("A = sum(n_k / n * R_k) by recall", "leap"),
        ("A = sum(n_k / n * R_k) by accuracy and recall", "two-reasons"),
        ("A = sum(n_k / n * R_k) by goal", "cites-the-goal"),
        ("A = A\nsum(n_k / n * R_k) = sum(n_k / n * R_k)", "unfinished"),
        ("lemma it:\nA = sum(n_k / n * R_k) by it", "circular-lemma"),
        ("lemma a:\nA = sum(n_k/n*R_k) by b\nlemma b:\nA = sum(n_k/n*R_k) by a", "circular-lemma"),
        ("lemma no:\n0 = 1\nA = sum(n_k / n * R_k) by no", "false-step"),
        ("lemma recall:\nA = A\nA = sum(n_k / n * R_k) by recall", "notation"),
        ("A = A * (n - n) / (n - n)\n= sum(n_k / n * R_k)", "division-by-zero"),
        ("A = 0 / 0\n= sum(n_k / n * R_k)", "division-by-zero"),
        (START + "sum(n_k * R_k) / n = sum(n_k / n * R_k)", "unfinished"),
        ("accuracy recall sum algebra, as required", "notation"),
        ("R_k = r_k / n_k by recall", "unfinished"),
        ((START + END).replace("=", "<=") * 2, "unfinished"),
        (START + "A = sum(n_k / n * R_k) by algebra", "leap"),
    ],
)
def test_a_non_proof_earns_nothing(proof, kind):
    review = DERIVATION.review(proof)
    assert (review.share, review.kind) == (0, kind)


def test_a_false_step_spoils_its_chain_but_not_the_milestones_before_it():
    assert DERIVATION.review(START + END + "= 1").share == 0.5
    review = CONSTANT_RULE.review(SHARE + "< n_j / n by commonest")
    assert review.share == 0.5
    counts, side = re.search(r"`n_k` = ([\d, ]+);.*both sides are (\S+),", review.lines[0]).groups()
    counts = [int(count) for count in counts.split(",")]
    assert Fraction(side) == Fraction(max(counts), sum(counts))
    assert review.figure[1].splitlines()[-1].startswith("✗ line 3")


def test_inequalities_must_point_one_way():
    assert CONSTANT_RULE.review(SHARE + "<= 1\n>= n_j / n").share == 0.5
    assert BEST_CONSTANT.review("lemma up:\n0 <= 2\n>= 1\nMSE_c >= MSE_mean by up").share == 0


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("= sum(n_k R_k) / n", "To multiply, write `*`"),
        ("= sum(nk * R_k) / n", "Did you mean `n_k`?"),
        ("= sum(n_k * R_k / n", "never closed"),
        (r"= \frac{1}{n}", "not LaTeX"),
        ("= sum(r_k) / n = A", "one step to a line"),
        ("= sum(r_k for k in classes) / n", "already runs over every class"),
        ("= A by recal", "Did you mean `recall`?"),
        ("= __import__('os').getcwd()", "found `_`"),
        ("= mean(R_k)", "Write a mean as"),
        ("= n_k / n * sum(R_k)", "outside its `sum(...)`"),
        ("= A^99", "power"),
        ("= (((A^4)^4)^4)^4", "too many things"),
        ("= " + "(" * 40 + "A" + ")" * 40, "nested too deeply"),
        ("= sum(sum(sum(n_k)))", "nested too deeply"),
        ("= " + "A + " * 200 + "A", "more than 100 symbols"),
        ("= " + "9" * 50, "at most 8 digits"),
    ],
)
def test_a_slip_gets_its_line_and_a_suggestion(line, advice):
    first = DERIVATION.review(START + line).lines[0]
    assert first.startswith("Line 2:") and advice in first


def test_a_long_proof_is_refused_unread():
    assert "Shorten it" in DERIVATION.review(START + END + "= A\n" * 2000).lines[0]


def test_an_undecided_link_is_not_proved(monkeypatch):
    monkeypatch.setattr(solver, "EFFORT", 1)
    forget()
    review = DERIVATION.review(START + END)
    assert (review.share, review.kind) == (0, "undecided")


@pytest.mark.parametrize(
    ("proof", "effort"),
    [(START + END, solver.EFFORT), ("A = 2 * A", solver.EFFORT), (START + END, 1)],
    ids=["proved", "refuted", "undecided"],
)
def test_nothing_of_z3s_is_freed_while_another_thread_could_be_solving(monkeypatch, proof, effort):
    was_locked = []
    for kind in (z3.AstRef, z3.AstVector, z3.ModelRef, z3.ParamsRef, z3.Solver, z3.Tactic):

        def free(self, really=kind.__del__):
            was_locked.append(solver._one_at_a_time.locked())
            really(self)

        monkeypatch.setattr(kind, "__del__", free)
    monkeypatch.setattr(solver, "EFFORT", effort)
    forget()
    DERIVATION.review(proof)
    gc.collect()
    assert set(was_locked) == {True}


def test_ctrl_c_is_left_to_python_so_that_it_cannot_become_a_verdict(monkeypatch):
    options, really = {}, z3.Solver.set

    def note(self, *pairs):
        options.update(zip(pairs[::2], pairs[1::2], strict=True))
        really(self, *pairs)

    monkeypatch.setattr(z3.Solver, "set", note)
    forget()
    assert DERIVATION.review(START + END).share == 1
    assert options["ctrl_c"] is False


def test_a_students_text_stays_text():
    note = DERIVATION.check("<img src=x> = A by <script>\nA = A by <b>")
    assert not re.search("<(img|script|b>)", note._repr_html_())


def test_without_z3_the_check_says_what_to_install(monkeypatch):
    monkeypatch.setattr(theorem, "find_spec", lambda name: None)
    assert "z3-solver" in repr(DERIVATION.check(START + END))


def expression(chance, depth, inside=False):
    if depth == 0:
        return chance.choice(["c", "ybar", "n", "1", "2", "y_i" if inside else "c"])
    form = chance.choice(
        ["{} + {}", "{} - {}", "{} * {}", "({})^2", "{} / n", "{} / {}", "sum({})"]
    )
    inside |= form.startswith("sum")
    return "(" + form.format(*(expression(chance, depth - 1, inside) for _ in range(2))) + ")"


def exactly(text, values):
    """Python's own reading of the notation, in fractions: nothing here is the checker's."""
    text = re.sub(r"(?<!\^)\b(\d+)", r"F(\1)", text).replace("^", "**")
    total = {"total": lambda term: sum(map(term, values["y"])), "F": Fraction}
    return eval(text.replace("sum(", "total(lambda y_i: "), values | total)


def points(chance, reason):
    for size in (2, 3, 5):
        for _ in range(25):
            y = [Fraction(chance.randint(-2, 3)) for _ in range(size)]
            ybar = sum(y) / size if reason == "mean" else Fraction(chance.randint(-3, 3))
            yield {
                "y": y,
                "ybar": ybar,
                "c": Fraction(chance.randint(-4, 4), 2),
                "n": Fraction(size),
            }


def test_every_accepted_link_holds_in_exact_arithmetic():
    chance = random.Random(0)
    rewrites = ["{0} + 0", "{0} + ({1})^2", "{0} - ({1})^2", "{0} + {1}", "{0} * {1} / {1}", "{1}"]
    rewrites += ["{0} + sum(y_i - ybar)", "sum({0}) / n", "{0} + {1} - {1}"]
    accepted = refused = 0
    for _ in range(70):
        links, left = [], expression(chance, 2)
        for _ in range(2):
            right = chance.choice(rewrites).format(f"({left})", expression(chance, 1))
            relation = chance.choice(["=", "=", "<=", ">=", "<", ">"])
            links.append((left, relation, right, chance.choice(["algebra", "mean"])))
            left = right
        text = links[0][0] + "\n".join(f" {r} {right} by {why}" for _, r, right, why in links)
        marks = BEST_CONSTANT.review(text).figure[1].splitlines()
        for (left, relation, right, reason), mark in zip(links, marks, strict=True):
            refused += mark.startswith("✗")
            if mark.startswith("✓"):
                accepted += 1
                claim = f"{left} {'==' if relation == '=' else relation} {right}"
                assert all(exactly(claim, point) for point in points(chance, reason)), claim
    assert accepted > 20 and refused > 20
