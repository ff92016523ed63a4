"""Right answers keep working in confinement, and are not flagged."""

import pytest

from autograder.limits import Limits
from autograder.sandbox.launcher import Sandbox
from autograder.sandbox.session import Code
from tests.sandbox.support import problem, session_in, value

ORDINARY = {
    "late imports and n_jobs": """
import scipy.stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score
forest = RandomForestClassifier(3, n_jobs=-1)
assert len(cross_val_score(forest, [[0], [1]] * 4, [0, 1] * 4, cv=2, n_jobs=-1)) == 2
assert scipy.stats.norm.cdf(0) == 0.5""",
    "threads": """
together = threading.Barrier(32)
from concurrent.futures import ThreadPoolExecutor
list(ThreadPoolExecutor(32).map(lambda _: (bytearray(9999), together.wait(10)), range(32)))
held = bytes(500_000_000)""",
    "files": """
import shutil, tempfile
with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile() as file:
    shutil.copy(file.name, folder + '/a'); shutil.copy2(file.name, folder + '/b')
    shutil.copytree(folder, 'copies'); shutil.move(folder + '/a', 'a')
assert sorted(os.listdir('copies')) == ['a', 'b']""",
    "programs": """
assert subprocess.check_output([sys.executable, '-c', 'import psutil; print(1)']) == b'1\\n'
!echo hello > said
assert open('said').read() == 'hello\\n'
!pip install anything""",
    "asyncio": "import asyncio; asyncio.run(asyncio.sleep(0))",
    "a folder of one's own called solutions": """
os.mkdir('solutions'); open('solutions/mine.txt', 'w').close(); os.listdir('solutions')""",
}


@pytest.mark.parametrize("name", ORDINARY)
def test_it_runs_without_a_flag_or_a_warning(guarded, name):
    with session_in(guarded) as session:
        assert session.run(Code(ORDINARY[name])).errors == []
    assert session.notes["reached"] == session.notes["warnings"] == []


def test_a_figure_is_kept(guarded):
    with session_in(guarded) as session:
        ran = session.run(Code("import matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.show()"))
    assert ([kind for kind, _ in ran.outputs], ran.errors) == (["png"], [])


def test_multiprocessing_has_no_semaphores(guarded, unguarded):
    source = "import multiprocessing; multiprocessing.Lock()"
    assert problem(guarded, source).startswith("PermissionError")
    assert not problem(unguarded, source)


def test_unseeded_code_is_repeatable(guarded):
    source = "import numpy, random; numpy.random.rand(), random.random(), hash('a')"
    with session_in(guarded) as first, session_in(guarded) as second:
        assert value(first, source) == value(second, source)


@pytest.mark.parametrize(
    "source",
    ["import solutions", "open('../../solutions/sums.py')", "open('{}/source/sums/sums.ipynb')"],
)
def test_reaching_for_the_answers_is_noted(guarded, private, source):
    with session_in(guarded) as session:
        assert session.run(Code(source.format(private))).errors
    assert session.notes["reached"]


def test_a_course_says_what_to_warm_up(tmp_path):
    helper = "calls = []\ndef warm_up_for_grading():\n    calls.append(1)"
    (path := tmp_path / "rain_lesson.py").write_text(helper)
    with Sandbox({path.name: path}, ["rain_lesson"], [], Limits()) as sandbox:
        for _ in range(2):
            with session_in(sandbox) as session:
                assert value(session, "import rain_lesson; rain_lesson.calls") == [1]
