import gc
import re
from fractions import Fraction
from functools import partial

import pytest
import z3

from autograder.authoring.shortcuts import shortest_proof
from autograder.errors import Held
from autograder.exercises.known import KnownAnswers
from autograder.exercises.proofs import Proof
from autograder.student.proofs import Symbol, Theorem, counterexamples, every_size, solver, theorem
from autograder.student.proofs.chains import read_chains
from autograder.student.proofs.parser import parse_claim
from tests.student.proof_samples import (
    BEST_CONSTANT,
    CONSTANT_RULE,
    DERIVATION,
    DIGITS,
    END,
    FINISH,
    INVALID,
    MOST,
    NAMED,
    OF_C,
    SHARE,
    SPLIT,
    START,
    VALID,
    WEIGHTED,
)
from tests.support import slow

# True only because a size is a whole number.
BEYOND_THE_RULES = "lemma extra: (K - 1)(K - 2) >= 0\n"
ONLY_M = ["for k == m", "for k = m", "if k is m", "where m == k", ", k = m", "for k = m only"]
ONLY_M += ["for k in range(K) if k == m", "for k = 1 to K, k = m"]
ALL_BUT_M = ["for m != k", "for k <> m", "for k =/= m", "if k is not m", "if not k == m", "k ≠ m"]
ALL_BUT_M += ["for all k except m", "over classes other than m", r"| k \not= m", "(k != m)"]
ALL_BUT_M += ["for k such that k != m", "for k not equal to m", "excluding k = m"]
SPREAD = partial(
    Theorem,
    index="t",
    size="T",
    item="day",
    items="days",
    symbols={name: Symbol(name) for name in ("x_t", "mu", "V")},
    facts={"mean": "mu = sum(x_t) / T", "variance": "V = sum((x_t - mu)^2) / (T - 1)"},
)


def forget():
    for cached in (solver.solve, every_size.proves, counterexamples.refute):
        cached.cache_clear()


@pytest.mark.parametrize(("stated", "proof"), [(t, p) for t in VALID for p in VALID[t]])
def test_any_valid_chain_is_proved_for_every_size(stated, proof):
    review = stated.review(proof)
    assert (review.share, review.waits) == (1, False)
    assert "✗" not in review.figure[1] and "proved for any number" in review.lines[-1]


@pytest.mark.parametrize(
    ("stated", "proof", "kind"), [(t, *p) for t in INVALID for p in INVALID[t]]
)
def test_a_non_proof_is_refused(stated, proof, kind):
    review = stated.review(proof)
    assert review.kind == kind
    assert review.share == 0 if stated is DERIVATION else review.share < 1


@pytest.mark.parametrize(
    ("line", "reading"),
    [
        ("1/2c = c/2", "1 / 2 * c = c / 2"),
        ("Σ(y_i - c)^2 >= 0", "sum((y_i - c)^2) >= 0"),
        ("sum(y_i - c)^2 >= 0", "sum(y_i - c)^2 >= 0"),
    ],
)
def test_a_doubtful_line_is_shown_as_it_was_read(line, reading):
    assert BEST_CONSTANT.review(line).lines[0] == f"Line 1 was read as `{reading}`."


def test_maths_in_a_sentence_is_not_passed_over_in_silence():
    assert "Line 2 was read as a remark" in DERIVATION.review(START + "we can see A = 1").lines[0]


def test_a_step_that_holds_only_up_to_five_is_false():
    review = BEST_CONSTANT.review("MSE_c >= MSE_c - c^2 + n * c^2 / 5")
    assert review.kind == "false-step" and "`n` = 6" in review.lines[0]


def test_a_counterexample_has_whole_images():
    proof = "E = sum(w_k) / n by error\n= 1 - sum(r_k) / n by right_or_wrong\n< 1 by counts"
    told = DIGITS["WORKED"].review(proof).lines[0]
    assert "`r_k` = 0, 0, 0" in told and "/" not in told
    assert "/" not in DERIVATION.review("n_k <= 100 + r_k / 2").lines[0].split(":")[1]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *((f"sum(n_k * R_k {only})", "n_m * R_m") for only in ONLY_M),
        *((f"sum(n_k * R_k {others})", "sum(n_k * R_k for k != m)") for others in ALL_BUT_M),
        ("Σ_{k=m} n_k / n", "n_m / n"),
        ("Σ (n_k if k == m)", "n_m"),
        ("Σ n_k for k != m", "sum(n_k for k != m)"),
        ("sum(n_k) for k != m + sum(n_k) for k = m", "sum(n_k for k != m) + n_m"),
        ("sum(R_k * sum(n_k) for k == m)", "R_m * sum(n_k)"),
        ("n_k for k == m", "n_m"),
        ("n_k (k = m)", "n_m"),
        ("n_k (for k != m)", "n_k for k != m"),
    ],
)
def test_a_condition_is_read_as_it_was_meant(written, meant):
    language = CONSTANT_RULE._language
    ((link,),) = (chain.links for chain in read_chains(f"A = {written}", language, []))
    assert link.claim == parse_claim(f"A = {meant}", language), link.problem


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        *(
            (f"sum(n_k {condition})", "This condition cannot be read")
            for condition in ("for k < m", "for k = m to K", "for k != m and k != j", "if n_k > 0")
        ),
        ("sum(n_k for k = m, j)", "This condition cannot be read"),
        ("Σ_{k>m} n_k", "This condition cannot be read"),
        ("Σ_{k=m}^{K} n_k", "runs from 1 to `K`"),
        ("sum(n_k = 1)", "Expected `)`, but found `=`"),
        ("sum(n_k since k = m)", "is read as a reason"),
        ("sum(n_k for k == m", "never closed"),
    ],
)
def test_only_a_bracket_that_is_open_is_called_never_closed(written, advice):
    assert advice in CONSTANT_RULE.review(f"A = {written}").lines[0]


def test_a_proof_may_split_a_sum_by_two_conditions():
    split = "= sum(n_k / n * R_k for k != m)\n  + sum(n_k / n * R_k for k == m)\n"
    assert CONSTANT_RULE.review(WEIGHTED + split + "= n_m / n by constant\n" + MOST).share == 1


def test_a_chain_about_one_class_shows_nothing_about_the_others():
    lemma = "lemma one:\n R_k = 1 * R_k\n = 1 for k = m by constant\n"
    assert CONSTANT_RULE.review(lemma + "R_m = 1 by one").kind == "unfinished"
    assert CONSTANT_RULE.review(lemma + "R_j = 1 by one").kind == "false-step"


@pytest.mark.parametrize(
    ("stated", "step"),
    [
        (CONSTANT_RULE, "sum(n_k * R_k) = n_m"),
        (CONSTANT_RULE, "sum(n_k / n * R_k) <= n_j / n by commonest"),
        (DERIVATION, "sum(r_k) = sum(n_k * R_k)"),
        (DERIVATION, "A = sum(R_k) / K by accuracy"),
    ],
)
def test_a_counterexample_has_possible_recalls(stated, step):
    recalls = re.search(r"`R_k` = ([^;:]+)", stated.review(step).lines[0])[1]
    assert all(0 <= Fraction(recall) <= 1 for recall in recalls.split(", "))


@pytest.mark.parametrize(("stated", "step"), [(CONSTANT_RULE, "R_k <= 3"), (DERIVATION, "A >= 0")])
def test_no_numbers_are_shown_where_only_impossible_ones_break_a_step(stated, step):
    told = stated.review(step).lines[0]
    assert "does not follow" in told and "With" not in told


@pytest.mark.parametrize(
    ("step", "sides"),
    [
        ("1 = 1.000001", "1 and the right is 1.000001"),
        ("1 / 3 = .3333333", "0.33333333 and the right is 0.3333333"),
        ("10000001 = 10000002", "10000001 and the right is 10000002"),
    ],
)
def test_two_sides_that_differ_never_look_equal(step, sides):
    assert f"the left side is {sides}," in DERIVATION.review(step).lines[0]


def test_a_step_beyond_the_rules_is_harmless_if_no_mark_rests_on_it():
    verdict = Proof("p", DERIVATION).judge_ours(BEYOND_THE_RULES + START + END)
    assert verdict.outcome == "right" and "checked up to 12" in verdict.figure
    assert "Line 1 is checked up to 12 classes" in verdict.message
    assert "instructor" not in verdict.message
    assert Proof("p", DERIVATION).judge_ours(BEYOND_THE_RULES).outcome == "wrong"


@pytest.mark.parametrize(
    "proof", ["(T - 1)(T - 2) >= 0", "lemma a: (T - 1)(T - 2) >= 0\nT^2 - 3T + 2 >= 0 by a"]
)
def test_a_person_decides_a_proof_that_rests_on_a_step_beyond_the_rules(proof):
    stated = SPREAD(facts={}, goals=["(T - 1)(T - 2) >= 0"])
    verdict = Proof("p", stated).judge_ours(proof)
    assert (verdict.outcome, verdict.share, verdict.pending) == ("waiting", 0, "unproved_step")
    assert "your instructor decides" in verdict.message
    note = stated.check(proof)
    assert note.state == "referred" and "your instructor decides" in " ".join(note.lines)


def test_every_known_right_proof_is_proved_for_every_size(digits, patients):
    exercises = [*digits.assignment.exercises, *patients.assignment.exercises]
    proofs = [(e, part) for e in exercises for part in e.parts if isinstance(part, Proof)]
    assert len(proofs) == 3
    for exercise, part in proofs:
        for text in [exercise.answer.model.split('"""')[1], *part.known.alternatives]:
            assert part.theorem.review(text).lines[0].startswith("Each step with a tick is proved")


def test_part_marks_follow_progress():
    bound = WEIGHTED + "<= sum(n_j / n * R_k) by commonest\n= n_j / n by constant"
    shares = [CONSTANT_RULE.review(proof).share for proof in (WEIGHTED, "n_m / n " + MOST, bound)]
    assert shares == [0, 0.25, 0.5]
    proofs = (OF_C, "sum(y_i - ybar) = 0 by mean", SPLIT)
    assert [BEST_CONSTANT.review(proof).share for proof in proofs] == [0, 0.2, 0.5]
    assert BEST_CONSTANT.review(OF_C + ">= sum((y_i-ybar)^2)/n by mean\n" + NAMED).share == 0


def test_a_hint_speaks_only_of_the_first_wrong_step():
    known = KnownAnswers()
    known.typed_mistake(OF_C + "= sum(y_i^2 - c^2) / n", "false-step", "Mind the middle term.")
    judge = Proof("p", BEST_CONSTANT, known).judge_ours
    assert judge(OF_C + "= sum(y_i^2) / n - c^2").message.startswith("Mind the middle term.")
    message = judge(SPLIT + FINISH + "= 1\n= 2").message
    assert message.startswith("Line 5:") and "middle" not in message and "Line 6" not in message


def test_a_theorem_that_divides_by_one_less_than_the_size_is_about_two_or_more():
    stated = SPREAD(goals=["V = (sum(x_t^2) - T * mu^2) / (T - 1)"])
    review = stated.review(
        "V = Σ (x_t - mu)² / (T - 1) by variance\n"
        "= [Σ x_t² - 2 mu Σ x_t + T mu²] / (T - 1)\n= (Σ x_t² - T mu²) / (T - 1) by mean"
    )
    assert review.share == 1 and review.lines[-1].endswith("any number of days from 2 up.")


@slow
def test_the_audit_finds_a_proof_that_gets_round_the_argument():
    goals = ["V <= sum(x_t^2) / (T - 1)"]
    loose = SPREAD(goals=goals)
    steps = shortest_proof(loose)
    assert len(steps) == 2 and loose.review("\n".join(steps)).share == 1
    assert shortest_proof(SPREAD(goals=goals, small_steps=True)) == []
    assert shortest_proof(BEST_CONSTANT) == []


def test_running_out_of_time_is_no_verdict(monkeypatch):
    monkeypatch.setattr(solver, "BACKSTOP_MS", 0)
    monkeypatch.setattr(solver, "EFFORT", 1)
    forget()
    with pytest.raises(Held):
        Proof("p", DERIVATION).judge_ours(START + END)
    assert DERIVATION.check(START + END).state == "waiting"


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
        ("= sum(n_k 2) / n", "To multiply, write `*`"),
        ("= sum(N_k * R_k) / n", "Did you mean `n_k`?"),
        ("= sum(n_k * R_k / n", "never closed"),
        (r"= \sqrt{n}", "not part of the notation"),
        ("= sum(r_k for k in range(3)) / n", "already runs over every class"),
        ("= A by recal", "Did you mean `recall`?"),
        ("= __import__('os').getcwd()", "found `_`"),
        ("= mean(R_k)", "Write a mean as"),
        ("= n_k / n * sum(R_k)", "outside its `sum(...)`"),
        ("= A^99", "power"),
        ("= (((A^4)^4)^4)^4", "too many things"),
        ("= " + "(" * 40 + "A" + ")" * 40, "nested too deeply"),
        ("= sum(sum(sum(n_k)))", "nested too deeply"),
        ("= " + "A + " * 200 + "A", "more than 150 symbols"),
        ("= " + "9" * 50, "at most 8 digits"),
    ],
)
def test_a_slip_gets_its_line_and_a_suggestion(line, advice):
    first = DERIVATION.review(START + line).lines[0]
    assert first.startswith("Line 2:") and advice in first


def test_a_long_proof_is_refused_unread():
    assert "Shorten it" in DERIVATION.review(START + END + "= A\n" * 2000).lines[0]


def test_a_person_decides_a_proof_that_rests_on_an_undecided_link(monkeypatch):
    monkeypatch.setattr(solver, "EFFORT", 1)
    forget()
    review = DERIVATION.review(START + END)
    assert (review.share, review.waits) == (0, True)
    assert "could not be decided" in " ".join(review.lines)
    forget()


@pytest.mark.parametrize(
    ("proof", "effort"),
    [(START + END, solver.EFFORT), ("A = 2 * A", solver.EFFORT), (START + END, 1)],
    ids=["proved", "refuted", "undecided"],
)
def test_nothing_of_z3s_is_freed_while_another_thread_could_be_solving(monkeypatch, proof, effort):
    was_locked = []
    for kind in (
        z3.AstRef,
        z3.AstVector,
        z3.ModelRef,
        z3.ParamsRef,
        z3.Solver,
        z3.Tactic,
        z3.Context,
    ):

        def free(self, really=kind.__del__):
            was_locked.append(solver._one_at_a_time.locked())
            really(self)

        monkeypatch.setattr(kind, "__del__", free)
    monkeypatch.setattr(solver, "EFFORT", effort)
    forget()
    DERIVATION.review(proof)
    gc.collect()
    forget()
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
