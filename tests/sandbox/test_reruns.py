"""A run on other data starts from a known state, and leaves no trace."""

import pytest

from autograder.exercises.cells.worlds import chance_from
from autograder.sandbox.kept_files import files_put_back
from autograder.sandbox.scripts import Line, Reading, run_script
from tests.support import slow


def test_files_are_put_back(tmp_path):
    changed, removed, link = (tmp_path / name for name in ("changed", "removed", "link"))
    changed.write_text("old")
    removed.write_text("kept")
    link.symlink_to(removed)
    with files_put_back(tmp_path):
        changed.write_text("new")
        removed.unlink()
        link.unlink()
        link.write_text("a file now")
        (tmp_path / "made").mkdir()
        (tmp_path / "made/inside").touch()
    found = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert found == {"changed": "old", "removed": "kept", "link": "kept"}
    assert link.is_symlink()


@slow
def test_pytorch_draws_the_same_in_each_run_and_then_goes_on_as_before():
    torch = pytest.importorskip("torch")
    lines = [Line("drawn = torch.rand(3).tolist()", frozenset(["drawn"]), frozenset())]
    runs = []
    for seed in (1, 2):
        state = torch.manual_seed(seed).get_state()
        runs.append(run_script({"torch": torch}, {}, lines, {}, chance_from(0), [Reading("drawn")]))
        assert torch.equal(torch.get_rng_state(), state)
    (first,), failed = runs[0]
    assert (len(first), failed, runs[1]) == (3, "", runs[0])
