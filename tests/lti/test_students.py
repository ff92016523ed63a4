"""The Students page behind an LMS."""

from autograder.course.zips import zipped
from autograder.records.facts import Records
from autograder.records.removal import remove_student
from bench.visitor import fields_of
from tests.lti.support import id_of, post, text_at
from tests.support import tree

PAGE = "term/students"


def test_staff_merge_only_what_they_dropped_in_and_an_administrator_removes(school, right, wrong):
    link, course = school.new_link(), school.service.background.course()
    ann, staff = school.visit("leaver", link), school.visit("instructor", link)
    rival = school.visit("instructor", school.new_link())
    ann.feedback(ann.upload(wrong))
    id = id_of(school, "leaver")
    post(staff, "download", files={"work": ("all.zip", zipped({"ann_4021_88213_a.ipynb": right}))})
    school.drain()
    (dropped,) = set(Records(course, "sums").students()) - {id}
    assert "Add one student" not in text_at(staff, PAGE)
    for action in ("add", "roster", *(f"{a}?student={id}" for a in ("rename", "merge", "remove"))):
        assert post(staff, f"{PAGE}/{action}", id="x", into=dropped).status_code == 403
    assert post(rival, f"{PAGE}/remove?student={dropped}").status_code == 404

    asked = post(staff, f"{PAGE}/merge?student={dropped}", into=id)
    post(staff, f"{PAGE}/merge?student={dropped}", into=id, agreed=fields_of(asked.text)["agreed"])
    school.arrives(school.moodle, link, "leaver", 7)

    remove_student(course, id)
    files = {
        path: content for path, content in tree(course.root).items() if "backups" not in path.parts
    }
    assert [path for path, content in files.items() if b"leaver" in content + bytes(path)] == []
