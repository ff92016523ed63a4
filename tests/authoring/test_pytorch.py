"""The PyTorch page's examples as one assignment, and harder exercises that are judged in place."""

import re
from importlib.util import find_spec

import pytest

from autograder.authoring.audit import audit
from autograder.authoring.new import new_exercise
from autograder.authoring.release import sound_grader
from autograder.authoring.sync import plan_sync
from autograder.course.settings import Course
from tests.support import ROOT, Work, exercise, make_tiny_course, run, scores, slow

pytestmark = pytest.mark.skipif(not find_spec("torch"), reason="the extra [torch] is not installed")

IMPORTS = "import torch\nfrom torch import nn\nfrom torch.nn import functional as F\n"


@pytest.fixture(scope="module")
def nets(tmp_path_factory):
    course = Course.at(make_tiny_course(tmp_path_factory.mktemp("nets")))
    new_exercise(course, "nets", "loss")
    page = (ROOT / "docs/pytorch.md").read_text()
    for path, code in re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.DOTALL):
        (course.root / path).write_text(code)
    plan_sync(course, "nets").write()
    return course


@pytest.fixture(scope="module")
def grader(nets):
    with sound_grader(nets, "nets") as grader:
        yield grader


@slow
def test_the_examples_pass_their_audit(nets, grader):
    found = audit(nets, grader)
    assert (found.problems, found.mistakes) == ([], 2)


LOSS = "def cross_entropy(logits, labels): return {}"
NET = """class Classifier(nn.Module):
    def __init__(self, inputs, width):
        super().__init__()
        self.last = nn.Linear(width, 2)
        self.norm = nn.BatchNorm1d(width)
        self.first = nn.Linear(inputs, width)
    def forward(self, x):
        x = F.dropout(self.norm(self.first(x)), 0.25, self.training)
        return self.last(x.relu())"""
STEP = """def train_step(model, optimiser, x, y):
    model.train()
    loss = F.mse_loss(model(x), y)
    loss.backward(); optimiser.step(); optimiser.zero_grad()
    return loss"""


def test_right_answers_in_another_style_earn_full_marks(grader):
    answers = {"loss": LOSS.format("F.cross_entropy(logits, labels)"), "classifier": NET}
    answers = {id: IMPORTS + code for id, code in (answers | {"step": STEP}).items()}
    result = grader.grade("s", Work(grader.assignment, **answers).files).result
    assert scores(result) == {"loss": 2, "classifier": 4, "step": 3}


@pytest.mark.parametrize(
    ("id", "answer", "words"),
    [
        ("loss", LOSS.format("F.cross_entropy(logits.detach(), labels)"), "flows back to `logits`"),
        ("loss", LOSS.format("logits.numpy()"), "NumPy cannot carry a gradient"),
        (
            "loss",
            LOSS.format("2 * (x := F.cross_entropy(logits, labels)) - x.detach()"),
            "the gradient that flows back to `logits` is not",
        ),
        ("classifier", NET.replace("super().__init__()", "pass"), "start with `super()"),
        ("classifier", NET.replace("(width, 2)", "(2, width)"), "the other way round"),
        ("classifier", NET.replace("(width, 2)", "(width, 2, False)"), "A bias has such a shape"),
        (
            "classifier",
            NET.replace("= nn.Linear(width, 2)", "= [nn.Linear(width, 2)]"),
            "ModuleList",
        ),
        ("classifier", NET.replace(", self.training", ""), "not after `model.eval()`. Dropout"),
        ("classifier", NET.replace("0.25", "0.5"), "but not after `model.train()`"),
        ("classifier", NET.replace("1d(width", "1d(width, momentum=0.9"), "a running mean"),
        ("classifier", NET.replace("x.relu()", "x.relu().detach()"), "back to `first.weight`"),
        ("classifier", NET.replace("forward", "foward"), "no method called `forward`"),
        ("step", STEP.replace("; optimiser.zero_grad()", ""), "as `zero_grad()` does"),
        ("step", STEP.replace("optimiser.step(); ", ""), "no step was taken"),
        ("step", STEP.replace("model.train()", "pass"), "The result is"),
    ],
    ids=lambda value: value[:25],
)
def test_a_wrong_answer_is_told_its_cause(grader, id, answer, words):
    result = grader.grade("s", Work(grader.assignment, **{id: IMPORTS + answer}).files).result
    assert exercise(result, id).score == 0
    assert words in exercise(result, id).parts[0].message


def test_an_unseeded_answer_is_told_the_same_in_a_regrade(grader):
    files = Work(grader.assignment, loss=IMPORTS + LOSS.format("torch.rand(())")).files
    first, second = (exercise(grader.grade("s", files).result, "loss") for _ in range(2))
    assert "The result is 0.4962566" in first.parts[0].message == second.parts[0].message


@slow
def test_a_course_without_pytorch_never_loads_it(tmp_path):
    code = """import pathlib, sys
from autograder.authoring.release import sound_grader
from autograder.course.settings import Course
with sound_grader(Course.at(pathlib.Path(sys.argv[1])), "sums"): print("torch" in sys.modules)"""
    assert run("python", "-c", code, make_tiny_course(tmp_path), cwd=ROOT).stdout == "False\n"
