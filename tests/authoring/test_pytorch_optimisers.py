"""An assignment in which students write optimisers, and then train with them."""

from contextlib import contextmanager
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

from autograder.authoring.new import new_exercise
from autograder.authoring.release import sound_grader
from autograder.authoring.sync import plan_sync
from autograder.course.settings import Course
from tests.support import Work, exercise, make_tiny_course, scores

pytestmark = pytest.mark.skipif(not find_spec("torch"), reason="the extra [torch] is not installed")

IMPORTS = "import torch\nfrom torch import nn\n"
ANSWERS = {
    "momentum": """class Momentum:
    def __init__(self, params, lr):
        self.params, self.lr = list(params), lr
        self.speeds = [torch.zeros_like(p) for p in self.params]
    def zero_grad(self):
        for p in self.params:
            p.grad = None
    def step(self):
        for p, speed in zip(self.params, self.speeds):
            p.data -= self.lr * speed.mul_(0.9).add_(p.grad)
""",
    "rms": """class RMS(torch.optim.Optimizer):
    def __init__(self, params, lr):
        super().__init__(params, {"lr": lr})
    @torch.no_grad()
    def step(self):
        for group in self.param_groups:
            for p in group["params"]:
                mean = 0.9 * self.state[p].get("mean", 1) + 0.1 * p.grad**2
                self.state[p]["mean"] = mean
                p -= group["lr"] * p.grad / mean.sqrt()
""",
    "step": """def train_step(model, optimiser, x):
    optimiser.zero_grad()
    loss = (model(x) - 1).square().mean()
    loss.backward()
    optimiser.step()
    return loss.item()
""",
    "fit": """def fit(model, x):
    optimiser = Momentum(model.parameters(), 0.1)
    return [train_step(model, optimiser, x) for _ in range(4)]
""",
    "anneal": """torch.manual_seed(1)
net = nn.Linear(2, 1)
optimiser = RMS(net.parameters(), 0.1)
scheduler = torch.optim.lr_scheduler.StepLR(optimiser, 1, 0.5)
losses = []
for _ in range(4):
    losses.append(train_step(net, optimiser, X))
    scheduler.step()
""",
}
SOLUTIONS = """from autograder.checks import exercise
torch.manual_seed(0)

def three_steps(made_by, start):
    model = nn.ParameterList([torch.tensor(start)])
    optimiser = made_by(model.parameters(), 0.1)
    for _ in range(3):
        optimiser.zero_grad()
        model[0].square().sum().backward()
        optimiser.step()
    return model[0].tolist()

@exercise("Momentum", points=1, id="momentum", use=three_steps)
{momentum}
@exercise("RMS", points=1, id="rms", use=three_steps)
{rms}
@exercise("One step", points=1, id="step")
{step}
@exercise("Fit", points=1, id="fit")
{fit}
@exercise("Anneal", points=1, id="anneal").cell
def anneal(X):
    {anneal}
    return losses

for size, kind in enumerate(["example", "case", "case"], 2):
    model, x = nn.Linear(2, 1), torch.randn(size, 2)
    getattr(Momentum, kind)([1.0, -2.0] * size)
    getattr(RMS, kind)([1.0, -2.0] * size)
    getattr(train_step, kind)(model, torch.optim.SGD(model.parameters(), 0.1), x)
    getattr(fit, kind)(model, x)
"""
SLIPS = {
    "momentum": ("-=", "+="),
    "rms": (".sqrt()", ""),
    "step": ("optimiser.zero_grad()", "pass"),
    "fit": ("0.1", "0.2"),
    "anneal": ("scheduler.step()", "pass"),
}


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    course = Course.at(make_tiny_course(tmp_path_factory.mktemp("descent")))
    new_exercise(course, "descent", "momentum")
    code = SOLUTIONS.format(**ANSWERS | {"anneal": ANSWERS["anneal"].replace("\n", "\n    ")})
    (course.root / "solutions/descent/momentum.py").write_text(IMPORTS + code)
    notebook = course.root / "source/descent/descent.ipynb"
    data = "import torch; from torch import nn; X = torch.linspace(-1, 2, 12).reshape(6, 2)"
    notebook.write_text(notebook.read_text().replace("import pandas as pd", data))
    plan_sync(course, "descent").write()
    with sound_grader(course, "descent") as grader:
        yield grader


@pytest.mark.parametrize(
    "wrong",
    ["momentum rms", "step", "momentum rms step", "momentum rms fit anneal", "step fit anneal"],
)
def test_each_slip_costs_its_own_exercise_and_no_other(grader, wrong):
    slips = {id: ANSWERS[id].replace(*SLIPS[id]) for id in wrong.split()}
    result = grader.grade("s", Work(grader.assignment, **ANSWERS | slips).files).result
    assert scores(result) == {id: int(id not in slips) for id in ANSWERS}


OTHER_STYLE = """class Momentum:
    def __init__(self, params, lr):
        self._speeds, self.lr = {p: 0 for p in params}, lr
    def zero_grad(self):
        for p in self._speeds:
            if p.grad is not None:
                p.grad.zero_()
    def step(self):
        with torch.no_grad():
            for p, speed in self._speeds.items():
                self._speeds[p] = 0.9 * speed + p.grad
                p.data = p - self.lr * self._speeds[p]
"""


def test_a_right_optimiser_in_another_style_works_in_a_corrected_step(grader):
    answers = ANSWERS | {"momentum": OTHER_STYLE, "step": ANSWERS["step"].replace(*SLIPS["step"])}
    result = grader.grade("s", Work(grader.assignment, **answers).files).result
    assert scores(result) == dict.fromkeys(ANSWERS, 1) | {"step": 0}


def test_a_right_subclass_of_a_wrong_class_works_in_a_corrected_step(grader):
    slips = {id: ANSWERS[id].replace(*SLIPS[id]) for id in ("momentum", "step")}
    subclass = ANSWERS["momentum"].replace("Momentum", "Mine(Momentum)")
    fit = subclass + ANSWERS["fit"].replace("Momentum", "Mine")
    work = Work(grader.assignment, **ANSWERS | slips | {"fit": fit})
    assert scores(grader.grade("s", work.files).result) == {i: int(i not in slips) for i in ANSWERS}


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (("list(params)", "params"), "Tried `Momentum`"),
        (("p.grad = None", "p.grad = nothing"), "NameError"),
        (("p.data -= self.lr", "p.data = p.data[:, None] - self.lr"), "from (4,) to (4, 4)"),
    ],
)
def test_a_wrong_optimiser_is_marked_and_explained(grader, slip, words):
    work = Work(grader.assignment, **ANSWERS | {"momentum": ANSWERS["momentum"].replace(*slip)})
    result = grader.grade("s", work.files).result
    assert scores(result) == dict.fromkeys(ANSWERS, 1) | {"momentum": 0}
    assert words in exercise(result, "momentum").parts[0].message


CODE = """from collections import defaultdict
class Plain:
    def __init__(self, params, lr):
        self.params, self.lr, self._speeds = set(params), lr, defaultdict(int)
    def zero_grad(self):
        for p in self.params:
            p.grad = None
    def step(self):
        for p in self.params:
            self._speeds[id(p)] = 0.9 * self._speeds[id(p)] + p.grad
            p.data -= self.lr * self._speeds[id(p)]
class SGD(torch.optim.SGD):
    def step(self, closure=None):
        loss = closure() if closure else None
        super().step(), super().step()
        return loss
class Average:
    def __init__(self, model):
        self.model, self.means = model, [p.detach().clone() for p in model.parameters()]
    def update(self):
        for mean, p in zip(self.means, self.model.parameters()):
            mean.lerp_(p.detach(), 0.5)
def adam(model):
    return torch.optim.Adam(model.parameters(), 0.1)
def descend(params):
    for p in params:
        p -= 0.1 * p.grad
def slow_down(optimiser):
    for group in getattr(optimiser, "param_groups", [vars(optimiser)]):
        group["lr"] /= 2
def epoch(model, optimiser, after):
    for _ in range(2):
        optimiser.zero_grad()
        model(torch.ones(2)).square().backward()
        optimiser.step()
        after.update() if hasattr(after, "update") else after.step()
"""
BY_HAND = """model(torch.ones(2)).backward()
with torch.no_grad():
    descend([model.weight, model.bias])"""
AVERAGED = """optimiser, average = {}, Average(model)
for _ in range(2):
    epoch(model, optimiser, average)
    slow_down(optimiser)
seen = average.means"""
SCHEDULED = """optimiser = {}
scheduler = torch.optim.lr_scheduler.StepLR(optimiser, 1, 0.5)
for _ in range(2):
    epoch(model, optimiser, scheduler)
seen = scheduler.get_last_lr()"""
CLOSURE = """optimiser = SGD([{"params": model.parameters()}], 0.1, 0.9)
def closure():
    optimiser.zero_grad()
    (loss := model(torch.ones(2)).square()).backward()
    return loss
seen = [optimiser.step(closure).item() for _ in range(2)]"""


@contextmanager
def beside_corrections(corrected):
    """Yield a student's names, of which these are served by a judge."""
    from autograder.judge.corrections import serving
    from autograder.limits import Limits
    from autograder.sandbox.child import Child

    ours, theirs = {"__name__": "solutions.descent"}, {"__name__": "__main__"}
    for names in (ours, theirs):
        exec(IMPORTS + CODE, names)
    with serving(ours, Limits()) as served:
        child = Child(SimpleNamespace(pinned={}), [None, served.connection], [])
        child.on_pin(corrected.split(), own_form=False)
        yield theirs | child.shell.pinned


@pytest.mark.parametrize(
    "corrected",
    ["epoch slow_down descend", "Plain SGD Average adam", "epoch slow_down Plain SGD Average adam"],
    ids=["functions", "makers", "both"],
)
@pytest.mark.parametrize(
    "use",
    [
        BY_HAND,
        AVERAGED.format("Plain(filter(torch.is_tensor, model.parameters()), 0.1)"),
        AVERAGED.format("adam(model)"),
        SCHEDULED.format("SGD(model.parameters(), 0.1, 0.9)"),
        SCHEDULED.format("adam(model)"),
        CLOSURE,
    ],
    ids=["by hand", "plain", "adam", "scheduled subclass", "scheduled adam", "closure"],
)
@pytest.mark.filterwarnings("error:Detected call of")
def test_corrected_code_trains_just_as_it_would_in_the_notebook(use, corrected):
    import torch

    def results(corrected):
        torch.manual_seed(0)
        with beside_corrections(corrected) as names:
            names |= {"model": torch.nn.Linear(2, 1), "seen": []}
            exec(use, names)
        return names["seen"], names["model"].state_dict()

    torch.set_num_threads(1)
    torch.testing.assert_close(results(corrected), results(""))


def test_a_corrected_optimiser_shows_neither_its_code_nor_what_is_private():
    import torch

    with beside_corrections("Plain") as names:
        optimiser = names["Plain"]([torch.ones(1, requires_grad=True)], 0.1)
        assert optimiser.lr == 0.1
        assert optimiser.step.__code__.co_filename.endswith("torch_holders.py")
        assert not hasattr(optimiser, "_speeds")
