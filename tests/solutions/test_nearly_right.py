"""What a student reads and earns for nearly right work in the forecast lesson."""

import re

from autograder.reports.feedback import feedback_page
from autograder.rules.standing import Standing
from tests.support import Work, exercise, scores

UNSORTED = """
def plot_forecast(actual, forecast, ax):
    ax.plot(actual, label="real")
    ax.plot(forecast, label="guess")
    ax.scatter(actual.idxmax(), actual.max(), color="red", label="peak")
    ax.set(xlabel="date", ylabel="high")
    ax.legend()
"""
TWO_OF_THREE = """
from autograder.student import my_letters
letters = my_letters("leaky_ideas", "ABCDEF")
leaky_ideas = [letters["B"] + ", " + letters["F"]]
"""


def test_nearly_right_work_keeps_marks_and_is_shown_what_differs(forecast):
    work = Work(forecast.assignment, blank=True, picture=UNSORTED, leaks=TWO_OF_THREE)
    result = forecast.grade("s", work.files).result
    assert (scores(result)["picture"], scores(result)["leaks"]) == (2, 3.3333)
    assert "2020-04-05" in exercise(result, "picture").message
    assert re.search(r"\n[A-F]\. Try twenty sets of features", exercise(result, "leaks").message)
    page = feedback_page(Standing(result))
    captions = re.findall("<figcaption>(.*?)<", page)
    assert captions == ["The figure that you drew", "The data that it should show"]
