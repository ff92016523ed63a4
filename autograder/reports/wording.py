"""Puts a notice into words. Each reason to wait names the one action that ends it."""

from collections.abc import Mapping
from typing import Any

from autograder.errors import FOR_STAFF
from autograder.result import Question
from autograder.rules.notices import Counts, Flag, Notice, TermWait, Wait
from autograder.rules.standing import Standing
from autograder.rules.totals import Total

WORDS = {
    Wait.HELD: "Held: {reason}",
    Wait.NOT_GRADED: "It is not graded yet. Run `autograder grade`.",
    Wait.CHECKS_CHANGED: "The checks have changed since it was graded, or the student's own keys "
    "have. Run `autograder grade`, or approve the regrade at the desk.",
    Wait.BROKEN_TEST: "It is waiting for the broken test `{exercise}`. Mend the test.",
    Wait.UNPROVED_STEP: "The proof in `{exercise}` rests on a step that the checker could neither "
    "prove nor refute. Mark it on the student's page at the desk.",
    Wait.BLANK_KEY: "The student left their key blank, and none of their own fits the answers in "
    "`{exercise}`. Mark it on the student's page at the desk.",
    Wait.DRAFT: "It is a draft that was not submitted in Moodle. Give a newer worksheet as the "
    "times, or count this attempt at the desk.",
    Wait.NO_TIME: "Its hand-in time is not known, and lateness decides its mark. Give the time, "
    "or let it count without one.",
    Wait.NO_DEADLINE: "The LMS calls it late, but there is no deadline to count the days from. "
    "Set the deadline.",
    Wait.NO_ZONE: "This LMS writes times with no zone. Set the time zone, at the desk or as "
    "`c.Policy.timezone`.",
    Wait.NO_EARLIER_TIME: "Its slip days depend on how late `{assignment}` was. Settle that first.",
    Wait.UNMARKED: "{answers} still unmarked. Marking is done at the desk.",
    TermWait.NEVER_DUE: "It is not handed in, and it has no deadline after which that is a zero. "
    "Set the deadline.",
    TermWait.NOBODY_GRADED: "It is past its deadline, but nobody's work has been graded. Grade "
    "the work, or give the assignment a weight of 0.",
    TermWait.UNOWNED_FILE: "It seems to be missing, but a file does not say whose it is. Give that "
    "file to its student at the desk, or discard it.",
    Flag.FROM_THE_JUDGE: "{text}",
    Flag.OUTDATED_MARK: "The manual mark for `{cell}` was given to an earlier answer. It counts "
    "again once a marker confirms it.",
    Flag.OVERTAKEN_MARK: "A marker gave {given:g} for `{exercise}`, and its check has since given "
    "{checked:g}. The marker's counts: confirm it or take it back.",
    Flag.UNTOUCHED: "The attempt that counts is the untouched handout, but there are others.",
    Flag.RIVAL: "Another attempt has more checked points, and other written answers than those "
    "that were marked. To have them marked, choose that attempt to count.",
    Flag.UNORDERED: "The attempts' times could not all be read, so the best one counts.",
    Flag.SHARED_KEY: "A classmate used the same key, `{key}`: {others}.",
    Flag.FOREIGN_KEY: "By the roster, this is not the student's key: `{key}`.",
    # These end the sentence "This attempt counts because ...".
    Counts.ONLY: "it is the only one",
    Counts.CHOSEN: "the instructor chose it",
    Counts.BEST: "it is the best one",
    Counts.LATEST: "it is the latest one",
    Counts.LATEST_ON_TIME: "it is the latest one that was on time",
    Counts.FIRST_READABLE: "none was on time, and it is the first that could be read",
}
# On the desk's own pages, the remedy is a page or a button, and not a command.
DESK_WORDS = WORDS | {
    Wait.NOT_GRADED: "It is not graded yet. Grade it under Submissions.",
    Wait.CHECKS_CHANGED: "The checks have changed since it was graded, or the student's own keys "
    "have. Approve the regrade, or grade it under Submissions.",
    Wait.UNPROVED_STEP: "The proof in `{exercise}` rests on a step that the checker could neither "
    "prove nor refute. Mark it by hand.",
    Wait.BLANK_KEY: "The student left their key blank, and none of their own fits the answers in "
    "`{exercise}`. Mark it by hand.",
    Wait.DRAFT: "It is a draft that was not submitted in Moodle. Drop in a newer worksheet, or "
    "count this attempt.",
    Wait.NO_ZONE: "This LMS writes times with no zone. Set the time zone under Settings.",
    Wait.UNMARKED: "{answers} still unmarked.",
    TermWait.UNOWNED_FILE: "It seems to be missing, but a file does not say whose it is. Under "
    "Submissions, give that file to its student or discard it.",
}


def in_desk_words(notice: Notice) -> str:
    return in_words(notice, DESK_WORDS)


def in_words(notice: Notice, wording: Mapping[Any, str] = WORDS) -> str:
    details = {
        name: "; ".join(value) if isinstance(value, list) else value
        for name, value in notice.details.items()
    }
    if notice.kind == Wait.UNMARKED:
        count = details["count"]
        details["answers"] = "1 written answer is" if count == 1 else f"{count} written answers are"
    words = wording[notice.kind].format_map(details)
    if notice.kind in (Counts.ONLY, Counts.LATEST) and details.get("some_given_back"):
        return f"{words} that was not given back"
    if notice.kind == Counts.BEST and details.get("with_penalties"):
        return f"{words}, after late penalties"
    return words


def why_it_waits(standing: Standing) -> str:
    return " ".join(map(in_words, standing.waits))


def why_there_is_no_percent(total: Total) -> str:
    if total.percent is None and not total.waiting:
        return "No mark counts yet."
    return " ".join(
        f"{entry.assignment}: {in_words(wait)}" for entry in total.waiting for wait in entry.waits
    )


def for_student(reason: str | None) -> str:
    """Return the reason for a hold, without the remedy that only staff can apply."""
    return (reason or "").partition(FOR_STAFF)[0].strip()


def lapsed_mark(standing: Standing, question: Question) -> str:
    """Tell a student why a marker's mark for an earlier answer has stopped counting."""
    earlier = standing.marks.earlier
    if question.place in earlier.scores:
        given = f"{round(earlier.scores[question.place], 2):g} of {question.max_score:g}"
    else:
        given = "extra credit"
    return (
        f"Your marker gave {given} for your answer in another attempt. That answer or its result "
        "is different in the attempt that counts now, so the mark does not carry over unless your "
        "marker confirms it."
    )


def how_it_was_read(standing: Standing) -> list[str]:
    """Tell a student what was done to their files, and which of several attempts counts."""
    lines = [*(standing.attempt.repairs if standing.attempt else []), *standing.result.repairs]
    among, number = (standing.why.details.get(name, 1) for name in ("among", "number"))
    if among > 1:
        lines.append(f"Of {among} attempts, number {number} counts: {in_words(standing.why)}.")
    return list(dict.fromkeys(lines))
