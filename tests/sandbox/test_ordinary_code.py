"""Right answers keep working in confinement, and are not flagged."""

from pathlib import Path
from tempfile import NamedTemporaryFile

import pytest

from autograder.limits import Limits
from autograder.sandbox.launcher import Sandbox
from autograder.sandbox.session import Code
from tests.sandbox.support import problem, session_in, value
from tests.support import needs_landlock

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
    "a fixed path in /tmp": """
import glob, pathlib, shutil, sqlite3, tarfile, tempfile, joblib, numpy as np, pandas as pd
import matplotlib.pyplot as plt
os.makedirs(folder := '/tmp/made-by-a-student/out', exist_ok=True)
pd.DataFrame({'a': [1]}).to_csv(f'{folder}/x.csv'); assert pd.read_csv(f'{folder}/x.csv').a[0] == 1
np.savetxt(f'{folder}/x.txt', [1, 2]); assert np.loadtxt(f'{folder}/x.txt').sum() == 3
np.save(f'{folder}/x', [4]); assert np.load(f'{folder}/x.npy')[0] == 4
joblib.dump(5, f'{folder}/x.bz2'); assert joblib.load(f'{folder}/x.bz2') == 5
plt.figure().savefig(f'{folder}/x.png'); plt.close()
sqlite3.connect(f'{folder}/x.db').execute('create table t (a)')
with tarfile.open(f'{folder}/x.tar', 'w') as tar: tar.add(f'{folder}/x.csv')
with open(file=f'{folder}/a', mode='w') as file: file.write('hi')
shutil.copy2(f'{folder}/a', 'a'); pathlib.Path(folder, 'a').rename(f'{folder}/b')
assert pathlib.Path(folder, 'b').read_text() == open(os.path.abspath('a')).read() == 'hi'
assert len(glob.glob(f'{folder}/x.*')) == 7
shutil.rmtree('/tmp/made-by-a-student'); assert not os.path.exists(folder)
tempfile.NamedTemporaryFile(dir='/tmp').close()
import scipy.io""",
    "programs": """
assert subprocess.check_output([sys.executable, '-c', 'import psutil; print(1)']) == b'1\\n'
!echo hello > said
assert open('said').read() == 'hello\\n'
!pip install anything""",
    "multiprocessing": """
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
def double(n): return 2 * n
with multiprocessing.Pool() as pool, ProcessPoolExecutor(2) as executor, multiprocessing.Lock():
    assert pool.map(double, range(5)) == list(executor.map(double, range(5))) == [0, 2, 4, 6, 8]""",
    "changing folder": """
os.mkdir('data'); open('data/mine.py', 'w').close(); start = os.getcwd()
%cd data
import mine
%cd -
assert os.getcwd() == start
%bookmark kept data
%cd -b kept
assert os.listdir() == ['mine.py']
%cd
assert os.getcwd() == start == str(pathlib.Path.home())""",
    "an account": "import getpass; assert getpass.getuser()",
    "a manager": """
import multiprocessing
def note(shared, n): shared[n] = 'x' * 100_000 * n
with multiprocessing.Pool(2) as pool, multiprocessing.Manager() as manager:
    shared = manager.dict()
    pool.starmap(note, [(shared, n) for n in range(3)])
    assert sorted(map(len, shared.values())) == [0, 100_000, 200_000]""",
    "shared memory": """
import multiprocessing
from multiprocessing.shared_memory import SharedMemory
block, count = SharedMemory(create=True, size=8), multiprocessing.Value('i', 0)
def fill(): same = SharedMemory(block.name); same.buf[0] = count.value = 7
worker = multiprocessing.Process(target=fill); worker.start(); worker.join()
assert block.buf[0] == count.value == 7
block.close(); block.unlink()""",
    "ending a program": """
program = subprocess.Popen(['sleep', '60']); program.kill()
assert program.wait() == -9""",
    "moving and cutting files": """
os.makedirs('a/b'); pathlib.Path('a/b/f').write_text('four'); open('g', 'w').close()
os.truncate('a/b/f', 2); os.rename('a/b', 'b'); pathlib.Path('b/f').replace('g')
assert (open('g').read(), os.listdir('a'), os.listdir('b')) == ('fo', [], [])""",
    "history": "x = 1\nassert 'x = 1' in In[-1] and 'import os' in _i and Out == {}",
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


@needs_landlock
def test_shared_memory_that_outlives_the_child_stays_closed(guarded):
    assert problem(guarded, "open('/dev/shm/left', 'w')").startswith("PermissionError")


def test_output_by_way_of_real_descriptors_is_kept(guarded):
    source = "subprocess.run(['echo', 'out'], stdout=sys.stdout); os.system('echo err >&2');"
    with session_in(guarded) as session:
        assert session.run(Code(source)).outputs == [("stdout", "out\n"), ("stderr", "err\n")]


def test_a_library_function_that_is_assigned_to_is_put_back_and_explained(guarded):
    with session_in(guarded) as session:
        assert not session.run(Code("import numpy as np\nnp.array = [1, 2, 3]")).errors
        assert value(session, "np.array([1]).tolist()") == [1]
    assert "Did you mean `np.array(...)`?" in session.notes["warnings"][0]


def test_code_that_breaks_the_child_is_not_said_to_have_ended_python(guarded):
    assert "replaced or removed something" in problem(guarded, "import json; json.dumps = None")


def test_unseeded_code_is_repeatable(guarded):
    source = "import numpy, random; numpy.random.rand(), random.random(), hash('a')"
    with session_in(guarded) as first, session_in(guarded) as second:
        assert value(first, source) == value(second, source)


@needs_landlock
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


@needs_landlock
def test_a_childs_tmp_is_its_own_and_the_real_one_stays_closed(guarded):
    with NamedTemporaryFile("w", dir="/tmp") as real:
        Path(real.name).write_text("ours")
        path = repr(real.name)
        with session_in(guarded) as session:
            assert not session.run(Code(f"open({path}, 'a').write('theirs')")).errors
            assert value(session, f"open({path}).read()") == "theirs"
        assert problem(guarded, f"open({path})").startswith("FileNotFoundError")
        assert problem(guarded, f"import _io; _io.open({path})").startswith("PermissionError")
        assert Path(real.name).read_text() == "ours"
