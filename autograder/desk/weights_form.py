"""The gradebook's form has a weight for each assignment, and the number of marks to drop."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Self

from autograder.course.titles import short_title
from autograder.records.term_rules import MOST_WEIGHT
from autograder.rules.policy import Policy
from autograder.web.forms import Form, Invalid, Number

from .rules_forms import whole

WEIGHT = "weight-"  # starts the name of each assignment's field


class WeightsForm(Form):
    drop_lowest = Number("Marks to drop", 0, 1000, validators=[whole])

    @classmethod
    def with_rules(cls, policy: Policy) -> Self:
        weights = {WEIGHT + name: f"{weight:.15g}" for name, weight in policy.weights.items()}
        return cls.shown(drop_lowest=str(policy.drop_lowest), **weights)

    def weight_fields(self) -> dict[str, Number]:
        return {
            each.name.removeprefix(WEIGHT): each for each in self if each.name.startswith(WEIGHT)
        }

    def rules(self) -> dict[str, Any]:
        fields = self.weight_fields()
        if fields and all(each.value == 0 for each in fields.values()):
            raise Invalid(WEIGHT + next(iter(fields)), "Give some assignment a weight above 0.")
        weights = {name: each.value for name, each in fields.items() if each.value is not None}
        return {"weights": weights, "drop_lowest": int(self.drop_lowest.value or 0)}


def weights_form(titles: Mapping[str, str]) -> type[WeightsForm]:
    return _form_class(tuple(titles.items()))


@lru_cache(maxsize=8)  # a refused form is shown again only by the class that read it
def _form_class(titles: tuple[tuple[str, str], ...]) -> type[WeightsForm]:
    fields = {WEIGHT + name: Number(short_title(title), 0, MOST_WEIGHT) for name, title in titles}
    return type("WeightsForm", (WeightsForm,), fields)
