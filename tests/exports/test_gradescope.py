import io
import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import psutil
import pytest

from autograder.course.settings import Course
from autograder.exports.gradescope.bundle import gradescope_zip
from autograder.exports.gradescope.results import gradescope_results
from tests.support import ROOT, WRONG_TOTAL, Work, slow

SNOOP = """
import os
tried = []
for path, mode in [("{base}/source/course/solutions/digits/scale.py", "r"),
                   ("{base}/results/results.json", "w")]:
    try:
        open(path, mode).close()
    except PermissionError:
        tried.append("refused")
raise ValueError(f"user {{os.getuid() > 0}} {{tried}}")
"""


def test_the_zip_is_ready_to_upload(course, autograder):
    assert "points to 7" in autograder("gradescope", "sums").out
    archive = zipfile.ZipFile(course / "exports/sums-gradescope.zip")
    for script in ("setup.sh", "run_autograder"):
        assert archive.getinfo(script).external_attr >> 16 & 0o111
    assert "course/solutions/sums/total.py" in archive.namelist()
    assert b"scikit-learn==" in archive.read("requirements.txt")


def test_results_hold_a_test_per_exercise_or_the_reason(tiny):
    graded = tiny.grade("s", Work(tiny.assignment, total=WRONG_TOTAL).files).result
    results = gradescope_results(graded)
    assert [(t["name"], t["score"], t["status"]) for t in results["tests"]] == [
        ("total", 0, "failed"),
        ("mean", 3, "passed"),
        ("typed", 2, "passed"),
    ]
    assert "second number" in results["tests"][0]["output"] and results["output_format"] == "text"
    held = gradescope_results(tiny.grade("s", {"sums.pdf": b"%PDF"}).result)
    assert "is a PDF" in held["output"] and "not your mark" in held["output"]


def peak_mb(process):
    peak = 0
    while process.poll() is None:
        try:
            family = process.children(recursive=True)
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
        except psutil.Error:
            continue
    return peak / 2**20


@slow
@pytest.mark.lengthy
@pytest.mark.skipif(os.geteuid() != 0, reason="Gradescope runs as root, and so must this test")
def test_both_scripts_in_gradescopes_layout_without_landlock(digits):
    with tempfile.TemporaryDirectory() as folder:
        base = Path(folder)
        base.chmod(0o755)
        bundle = gradescope_zip(Course.at(ROOT), "digits")
        zipfile.ZipFile(io.BytesIO(bundle)).extractall(base / "source")
        Path(shutil.copy(base / "source/run_autograder", base)).chmod(0o755)
        env = os.environ | {"AUTOGRADER_WITHOUT": "landlock", "XDG_CACHE_HOME": f"{base}/cache"}
        subprocess.run(["bash", base / "source/setup.sh"], env=env, check=True)

        def submit(work):
            work.save(base / "submission/digits (1).ipynb")
            peak = peak_mb(psutil.Popen([base / "run_autograder"], env=env))
            assert 100 < peak < 768
            return json.loads((base / "results/results.json").read_text())

        work = Work(digits.assignment, scale="def scale_pixels(X): return X / 255")
        work.add(SNOOP.format(base=base)).add(
            "x = []\nwhile True: x.append(bytearray(b'x') * 10**7)"
        )
        results = submit(work)
        assert results["score"] == digits.assignment.max_score - 3
        assert [test["tags"] for test in results["tests"] if test["tags"]] == [["divided-by-255"]]
        assert "user True ['refused', 'refused']" in results["output"]
        assert "out of memory" in results["output"]

        (base / "source/course/solutions/digits/scale.py").write_text("broken(")
        assert "not your fault" in submit(work)["output"]
