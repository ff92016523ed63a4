"""The PyTorch page's examples as one assignment, with some exercises that build on others."""

import re
from functools import partial
from importlib.util import find_spec

import pytest

from autograder.authoring.audit import audit
from autograder.authoring.new import new_exercise
from autograder.authoring.release import sound_grader
from autograder.authoring.sync import plan_sync
from autograder.course.settings import Course
from tests.manual import example_files
from tests.support import ROOT, Work, exercise, make_tiny_course, run, scores, slow

pytestmark = pytest.mark.skipif(not find_spec("torch"), reason="the extra [torch] is not installed")

IMPORTS = "import torch\nfrom torch import nn\nfrom torch.nn import functional as F\n"
MORE = """from autograder.checks import exercise
torch.manual_seed(0)

@exercise("Head", points=1, id="head")
class Head(nn.Module):
    def __init__(self):
        super().__init__()
        self.q, self.k, self.v = nn.Linear(2, 2), nn.Linear(2, 2), nn.Linear(2, 2)
    def forward(self, x):
        return (self.q(x) @ self.k(x).T).softmax(1) @ self.v(x)

@exercise("Block", points=1, id="block").model
def block():
    return nn.Sequential(nn.Linear(2, 2), Head(), nn.Linear(2, 2))

for each in (Head, block):
    each.example(new=torch.randn(2, 2))
    each.case(new=torch.randn(3, 2))

from .step import train_step

@exercise("Epochs", points=1, id="epochs")
def epochs(model, optimiser, x, y):
    return [train_step(model, optimiser, x, y) for _ in range(3)]

for add, rows in ((epochs.example, 3), (epochs.case, 4), (epochs.case, 5)):
    net = nn.Sequential(nn.Linear(2, 3), nn.BatchNorm1d(3), nn.Dropout(), nn.Linear(3, 1)).eval()
    add(net, torch.optim.Adam(net.parameters(), lr=0.1), torch.randn(rows, 2), torch.randn(rows, 1))

@exercise("Fit", points=2, id="fit").cell
def fit(X):
    torch.manual_seed(3)
    model = nn.Linear(2, 1)
    error = model(X).square().mean()
    error.backward()
    torch.optim.SGD(model.parameters(), lr=0.1).step()
    return model, error

@exercise("Spread", points=1, id="spread").cell
def spread(X, error):
    ratio = X.std(0) / error
    return ratio
"""


@pytest.fixture(scope="module")
def nets(tmp_path_factory):
    course = Course.at(make_tiny_course(tmp_path_factory.mktemp("nets")))
    new_exercise(course, "nets", "loss")
    for path, code in example_files("nets").items():
        (course.root / path).write_text(code)
    (course.root / "solutions/nets/more.py").write_text(IMPORTS + MORE)
    notebook = course.root / "source/nets/nets.ipynb"
    data = "import torch; X = torch.linspace(-1, 2, 12).reshape(6, 2)"
    notebook.write_text(notebook.read_text().replace("import pandas as pd", data))
    plan_sync(course, "nets").write()
    return course


@pytest.fixture(scope="module")
def grader(nets):
    with sound_grader(nets, "nets") as grader:
        yield grader


@slow
def test_the_examples_pass_their_audit(nets, grader):
    found = audit(nets, grader)
    # Only the page's own exercises declare which of their mutants are right.
    problems = [
        each for each in found.problems if not re.match("`(Head|block|epochs|model|ratio)", each)
    ]
    assert (problems, found.mistakes) == ([], 2)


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
HEAD = """class Head(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(2, 2) for _ in range(3))
    def forward(self, x):
        v, k, q = (layer(x) for layer in self.layers)
        return (k @ q.T).softmax(0).T @ v"""
FIT = """torch.manual_seed(3)
model = nn.Sequential(nn.Linear(2, 1))
error = F.mse_loss(model(X), torch.zeros(6, 1))
error.backward()
for p in model.parameters(): p.data -= 0.1 * p.grad"""
FULL_MARKS = {"loss": 2, "classifier": 4, "step": 3, "head": 1, "block": 1, "fit": 2, "spread": 1}
FULL_MARKS["epochs"] = 1


def test_right_answers_in_another_style_earn_full_marks(grader):
    answers = {"loss": LOSS.format("F.cross_entropy(logits, labels)"), "classifier": NET}
    answers = {
        id: IMPORTS + code
        for id, code in (answers | {"step": STEP, "head": HEAD, "fit": FIT}).items()
    }
    result = grader.grade("s", Work(grader.assignment, **answers).files).result
    assert scores(result) == FULL_MARKS


def test_a_wrong_tensor_costs_only_in_its_own_cell(grader):
    work = Work(grader.assignment, fit=IMPORTS + FIT + "\nerror = 2 * error", spread="ratio = X[0]")
    assert scores(grader.grade("s", work.files).result) == FULL_MARKS | {"fit": 1, "spread": 0}


def test_a_wrong_layer_costs_nothing_in_the_model_that_uses_it(grader):
    head, fit = (
        IMPORTS + HEAD.replace("softmax(0)", "softmax(1)"),
        IMPORTS + FIT.replace("0.1", "0.2"),
    )
    result = grader.grade("s", Work(grader.assignment, head=head, fit=fit).files).result
    assert scores(result) == FULL_MARKS | {"head": 0, "fit": 1}


@pytest.mark.parametrize(("steps", "score"), [(3, 1), (2, 0)])
def test_a_wrong_training_step_costs_nothing_in_the_loop_that_calls_it(grader, steps, score):
    step = IMPORTS + STEP.replace("; optimiser.zero_grad()", "")
    loop = f"def epochs(*given): return [train_step(*given) for _ in range({steps})]"
    result = grader.grade("s", Work(grader.assignment, step=step, epochs=loop).files).result
    assert scores(result) == FULL_MARKS | {"step": 0, "epochs": score}


WRAPPED = """class Mine(nn.Module):
    def __init__(self, inner):
        super().__init__()
        self.inner = inner
    def forward(self, x):
        return self.inner(x)
def epochs(model, optimiser, x, y):
    return [train_step(Mine(model), optimiser, x, y) for _ in range({})]"""


@pytest.mark.parametrize(("steps", "score"), [(3, 1), (2, 0)])
def test_a_wrong_step_costs_once_with_a_module_of_the_students_own_class(grader, steps, score):
    step = IMPORTS + STEP.replace("; optimiser.zero_grad()", "")
    work = Work(grader.assignment, step=step, epochs=WRAPPED.format(steps))
    assert scores(grader.grade("s", work.files).result) == FULL_MARKS | {"step": 0, "epochs": score}


def test_the_judge_builds_a_childs_model_only_from_plain_layers():
    from torch import nn

    from autograder.sandbox.torch_models import rebuilt

    for names in [("torch.nn", "DataParallel"), ("pathlib", "Path"), ("__main__", "Net")]:
        (layer,) = rebuilt({"layers": [([names], {}, {})]})
        assert type(layer) is nn.Module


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
        ("step", STEP.replace("model.train()", "pass"), "Call `model.train()`"),
        (
            "classifier",
            NET.replace("nn.BatchNorm1d(width)", "nn.Identity()"),
            "`Classifier(2, 4)` on a tensor of shape (3, 2), with our weights.\n"
            "The model should have 1 `nn.BatchNorm1d`, but it has none.",
        ),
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


def test_adam_does_not_turn_rounding_into_a_wrong_answer():
    import torch

    from autograder.exercises.known import Case
    from autograder.exercises.torch_cases import call_case
    from autograder.exercises.workspace import try_here
    from autograder.student.values import Rules

    def step_on(loss):
        def step(model, optimiser, x):
            optimiser.zero_grad()
            loss(model(x)).backward()
            optimiser.step()

        return step

    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(3, 4), torch.nn.BatchNorm1d(4))
    given = model, torch.optim.Adam(model.parameters(), lr=0.1), torch.randn(7, 3)
    losses = [lambda z: z.exp().sum(1).log().mean(), lambda z: z.logsumexp(1).mean()]
    case = call_case(Case(given), step_on(losses[0]), (), [], is_plain=True)
    ours, theirs = (try_here(step_on(f), case.arguments, case.probe).value for f in losses)
    assert case.probe.alike(theirs, ours, Rules())


OWN = """from torch.utils.data import DataLoader, TensorDataset
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(2, 3), nn.BatchNorm1d(3), nn.Dropout())
        self.unused, self.gain, self.bend = nn.Linear(1, 1), nn.Parameter(torch.ones(3)), F.relu
    def encode(self, x):
        return self.bend(self.layers(x))
    def forward(self, x):
        return self.encode(x) * self.gain
class Stack(nn.Sequential):
    def forward(self, x):
        return 2 * super().forward(x)
class Nested(Net):
    def forward(self, x):
        return double(self.encode(x))
def double(x):
    return 2 * x
def epoch(model, optimiser, batches, loss_of):
    model.train()
    for x, y in batches:
        optimiser.zero_grad()
        loss = loss_of(model(x), y)
        loss.backward()
        optimiser.step()
    model.eval()
    with torch.no_grad():
        return model(x).sum() / len(batches.dataset)
def penalty(model, x):
    return model.encode(x).square().mean()
def train(model):
    optimiser = torch.optim.SGD(model.parameters(), 0.1, 0.9)
    batches = DataLoader(TensorDataset(torch.randn(8, 2), torch.randn(8, 3)), 4)
    return [epoch(model, optimiser, batches, lambda a, b: F.l1_loss(a, b)) for _ in range(2)], model
def scheduled(model, kind, *settings):
    optimiser = torch.optim.AdamW(model.parameters(), 0.1)
    scheduler = getattr(torch.optim.lr_scheduler, kind)(optimiser, *settings)
    batches, losses = DataLoader(TensorDataset(torch.randn(4, 2), torch.randn(4, 3)), 4), []
    for _ in range(3):
        losses.append(epoch(model, optimiser, batches, lambda a, b: F.l1_loss(a, b)))
        scheduler.step()
    return losses, model
def descend(model):
    model(torch.randn(4, 2)).sum().backward()
    loss = penalty(model, model(torch.randn(4, 2))[:, :2])
    model.zero_grad()
    loss.backward()
    return [loss, model.gain.grad, model.layers[0].weight.grad], model
"""


@pytest.mark.parametrize(
    "use",
    [
        "train(Net())",
        "train(Nested())",
        "train(Stack(nn.Linear(2, 3)))",
        "train(nn.Sequential(nn.Linear(2, 2), Net()))",
        "train(nn.Sequential(nn.Conv1d(4, 4, 1), nn.Linear(2, 3)))",
        "descend(Net())",
        "scheduled(nn.Linear(2, 3), 'StepLR', 1, 0.5)",
        "scheduled(nn.Linear(2, 3), 'OneCycleLR', 0.1, 6)",
    ],
)
@pytest.mark.filterwarnings("error:Detected call of")
def test_a_corrected_function_does_to_a_students_own_objects_what_the_reference_would(use):
    import torch

    from autograder.judge.corrections import serving
    from autograder.limits import Limits
    from autograder.sandbox.remote import ChildsChannel, Peer
    from autograder.sandbox.torch_bridge import call_corrected
    from autograder.student.pytorch.steady import steady

    def results(names):
        with steady():
            torch.manual_seed(0)
            values, model = eval(use, names)
        return [*values, *model.state_dict().values()]

    def corrected(name, *arguments):
        ask = partial(peer.ask, "corrected_tensors", name)
        return call_corrected(ask, {"arguments": arguments, "keywords": {}})

    torch.set_num_threads(1)
    ours, theirs = {"__name__": "__main__"}, {"__name__": "__main__"}
    for names in (ours, theirs):
        exec(IMPORTS + OWN, names)
    theirs |= {name: partial(corrected, name) for name in ("epoch", "penalty", "double")}
    expected = results(ours)
    with serving(ours, Limits()) as served:
        peer = Peer(ChildsChannel(served.connection))
        torch.testing.assert_close(results(theirs), expected)
