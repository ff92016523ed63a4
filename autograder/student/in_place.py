"""Judges a function by what it does to its arguments."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from .probes import Probe, changed, copy_of
from .values import Rules, Wrong, compare

RETURNED = "return"  # which can be the name of no parameter
LEFT_ALONE = (
    "The `{0}` that was passed in has not changed. Update it in place, as `{0} -= ...` or "
    "`{0}[...] = ...` does. A plain `{0} = ...` only gives the name to a new value."
)


@dataclass(kw_only=True)
class InPlace(Probe):
    """Its result holds each updated argument by name, and what was returned if that counts."""

    places: dict[str, int] = field(default_factory=dict)  # of those arguments
    must_change: tuple[str, ...] = ()  # those that the reference changes on this case
    returns: bool = False

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        before = [copy_of(arguments[self.places[name]]) for name in self.must_change]
        returned = self.call(function, arguments)
        after = {name: arguments[place] for name, place in self.places.items()}
        for name, old in zip(self.must_change, before, strict=True):
            if not changed([old], [after[name]]):
                raise Wrong(LEFT_ALONE.format(name), "not-in-place")
        return after | {RETURNED: returned} if self.returns else after

    def compare(self, got: Any, expected: Any, rules: Rules) -> None:
        for name in [*self.places, *[RETURNED] * self.returns]:
            what = "the result" if name == RETURNED else f"the updated `{name}`"
            compare(got.get(name) if type(got) is dict else None, expected[name], what, rules)

    def values_in(self, result: Any) -> Any:
        return next(iter(result.values())) if type(result) is dict and len(result) == 1 else result

    def to_keep(self, arguments: Sequence[Any]) -> list[Any]:
        return [each for place, each in enumerate(arguments) if place not in self.places.values()]
