"""The pages' forms. A slip shows the page again, with a message at its field and nothing lost.

A page draws `SomeForm.shown()` with Bootstrap-Flask's `render_form` or `render_field`. The route
that receives it reads `SomeForm.posted()`, and is decorated with `shown_again_on(the_page)`.
"""

import math
from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Any, Self

from flask import g, request
from flask_wtf import FlaskForm
from wtforms import HiddenField, StringField, TextAreaField, ValidationError
from wtforms.widgets import DateTimeLocalInput

from autograder.intake.times import read_times
from autograder.reports.pages import with_code

LONGEST_TEXT = 5000


class Invalid(Exception):
    """A route raises this to refuse the posted form, with a message for one of its fields."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class Form(FlaskForm):
    """A page may hold several forms of one class. Each has its own key, which starts its ids."""

    form = HiddenField()

    @classmethod
    def shown(cls, key: str = "", **values: Any) -> Self:
        """Make the form for a page: as it was typed if it has just been refused, or else afresh."""
        key = key or cls.__name__
        if isinstance(refused := g.get("refused"), cls) and refused.form.data == key:
            return refused
        return cls(formdata=None, data=values)._with_key(key)

    @classmethod
    def posted(cls, **choices: list[Any]) -> Self:
        """Read and check the posted form. `choices` are those of its select fields, by name."""
        form = g.posted = cls()._with_key(request.form.get("form") or cls.__name__)
        for name, offered in choices.items():
            form[name].choices = offered
        if not form.validate():
            name, messages = next(iter(form.errors.items()))
            raise Invalid(name, messages[0])
        return form

    @classmethod
    def unchecked(cls, key: str) -> Self:
        """Read the posted form, for a route that checks only the fields that its button needs."""
        return cls()._with_key(key)

    def _with_key(self, key: str) -> Self:
        self.form.data = key
        for field in self:
            field.id = field.label.field_id = f"{key}-{field.name}"
        return self


def shown_again_on(page: Callable[..., str]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def decorate(route: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(route)
        def answer(**address: Any) -> Any:
            try:
                return route(**address)
            except Invalid as invalid:
                form = g.refused = g.posted
                form[invalid.field].errors = [str(invalid)]
                for field in (field for field in form if field.errors):
                    field.errors = [with_code(message) for message in field.errors]
                    field.render_kw = (field.render_kw or {}) | {"aria-invalid": "true"}
                return page(), 400

        return answer

    return decorate


class Text(StringField):
    """A line of text, without the space around it. It is "" when nothing was typed."""

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = "".join(valuelist[:1]).replace("\r\n", "\n").replace("\0", "").strip()
        if len(self.data) > LONGEST_TEXT:
            raise ValueError(f"That is longer than the limit of {LONGEST_TEXT:,} characters.")


class Lines(Text, TextAreaField):
    pass


class Number(Text):
    """A number as people type it, with a point or a comma. `value` is None if it is left blank."""

    def __init__(self, label: str, least: float, most: float, **options: Any) -> None:
        super().__init__(label, render_kw={"inputmode": "decimal"}, **options)
        self.least, self.most = least, most
        self.value: float | None = None

    def pre_validate(self, form: Form) -> None:
        if not self.data:
            return
        try:
            self.value = number_in(self.data, self.least, self.most)
        except ValueError as problem:
            raise ValidationError(str(problem)) from None


def number_in(text: str, least: float, most: float) -> float:
    try:
        number = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        number = math.nan
    if not least <= number <= most:
        raise ValueError(f"Give a number from {least:g} to {most:g}.")
    return number


class Moment(Text):
    """A date picker. `value` is the time, in the course's zone or else in the browser's.

    Its form needs a hidden field `zone`, which the page's script fills in.
    """

    widget = DateTimeLocalInput()
    value: datetime | None = None

    def pre_validate(self, form: Form) -> None:
        if not self.data:
            return
        try:
            (time,) = read_times([self.data], g.policy.timezone or form.zone.data)
            if not 2000 < time.year < 2200:
                raise ValueError(f"the year {time.year} looks like a slip")
        except ValueError as problem:
            raise ValidationError(f"{str(problem)[:1].upper()}{str(problem)[1:]}.") from None
        self.value = time
