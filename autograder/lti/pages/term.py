"""A student sees their own marks for the whole term here."""

from flask import g, render_template

from autograder.desk.term_totals import assignments_of, shares_of
from autograder.errors import Refused
from autograder.records.term import totals_of
from autograder.rules.totals import State

from .instructor import term_of_the_link
from .link import has_launched, pages


@pages.get("/your-term")
def your_term() -> str:
    if not g.student:
        raise Refused("This page is a student's own. The gradebook has everyone's term.")
    term = term_of_the_link()
    given = assignments_of(term, g.student)
    (total,) = totals_of([g.student], given, g.policy)
    opened = {name: at["link"] for name, at in term.assignments.items() if has_launched(at["link"])}
    # The instructor may have made a link that the LMS still hides from the class.
    announced = [
        each
        for each in given
        if each.has_work or each.name in opened or total.entries[each.name].state != State.NOT_DUE
    ]
    return render_template(
        "your_term.html",
        given=announced,
        titles=term.titles,
        opened=opened,
        shares=shares_of(announced, g.policy),
        total=total,
    )
