"""Make the verdict that a student reads, from the one that marked and the one that may be shown."""

from dataclasses import replace

from autograder.result import Outcome

from .parts import Part, Verdict

ONLY_KEPT_BACK = (
    "Your code passed every case that feedback may show, but not the whole set, some of which is "
    "kept back."
)
ALL_KEPT_BACK = "Your code did not pass its cases, and all of them are kept back from feedback."
ANY_INPUT = "Reread the question, and try your code on other inputs that it allows."
HOW_IT_FAILED = {
    Outcome.ERROR: "There it stopped with an error.",
    Outcome.TIMEOUT: "There it ran too long.",
}
NOT_REPEATED = (
    "This was not right when it was marked, but it was right when the notebook ran again for this "
    "feedback. Does it depend on chance, or on how often a function has been called?"
)
NO_DETAILS = (
    "There are no details, because the notebook did not finish when it ran again for this feedback."
)


def quotes_the_student(part: Part | None, verdict: Verdict) -> bool:
    """Tell whether the verdict may hold anything that a student's code made."""
    ours = ["", part.unanswered().explanation] if part else [""]
    return bool(verdict.figure or verdict.notes or verdict.explanation not in ours)


def told(part: Part | None, marked: Verdict, shown: Verdict | None) -> Verdict:
    """Keep the marks of `marked`, and take all that a student's code made from `shown`.

    `shown` is the verdict of a child that saw no kept-back case, or None if that did not finish.
    A plain test has no `part`.
    """
    if not quotes_the_student(part, marked):
        return marked
    bare = replace(marked, explanation="", mistake=None, figure="", notes=())
    if shown and shown.is_right == marked.is_right:
        return replace(
            bare,
            explanation=shown.explanation,
            mistake=shown.mistake,
            figure=shown.figure,
            notes=shown.notes,
            correction=marked.correction if marked.is_right else shown.correction,
        )
    if marked.is_right:
        return bare
    if not (part and part.keeps_cases_back):
        return replace(bare, explanation=NOT_REPEATED if shown else NO_DETAILS)
    sentences = [NO_DETAILS]
    if shown:
        opening = ONLY_KEPT_BACK if part.shows_a_case else ALL_KEPT_BACK
        sentences = [opening, HOW_IT_FAILED.get(marked.outcome, ""), ANY_INPUT]
    ours = part.diagnosed(part.known_mistake_in(marked), " ".join(filter(None, sentences)))
    figure = shown.figure if shown else ""
    return replace(bare, explanation=ours.explanation, mistake=ours.mistake, figure=figure)
