"""The files that one notebook leaves for the next."""

from autograder.sandbox.session import Code
from tests.sandbox.support import session_in

CLAIM = """import numpy as np
from autograder.sandbox.child import Child
Child.on_files = lambda _: dict.fromkeys({names}, np.ones(1, np.uint8))"""


def test_files_come_back_but_links_do_not(guarded, tmp_path):
    (tmp_path / "outside").write_text("not theirs")
    source = "os.mkdir('out'); pathlib.Path('out/a.txt').write_text('hi')\n"
    with session_in(guarded) as session:
        assert not session.run(Code(f"{source}os.symlink('{tmp_path}/outside', 'link')")).errors
        assert session.files_left() == {"out/a.txt": b"hi"}


def test_a_name_that_leads_elsewhere_is_dropped(guarded):
    names = ["ok", "../x", "/x", "./x", "a//x", "a\0", "", 3]
    with session_in(guarded) as session:
        assert not session.run(Code(CLAIM.format(names=names))).errors
        assert session.files_left() == {"ok": b"\1"}
