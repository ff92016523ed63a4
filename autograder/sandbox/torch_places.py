"""Names objects by their places in a list, of which each of two processes has its own version."""

from collections.abc import Callable, Sequence
from typing import Any

PLACE = "place among the objects"  # the first of a pair that stands for one of them


def by_place(value: Any, objects: Sequence[Any]) -> Any:
    places = {id(each): (PLACE, place) for place, each in enumerate(objects)}
    return each_item(lambda item: places.get(id(item), item), value)


def from_places(value: Any, objects: Sequence[Any]) -> Any:
    return each_item(lambda item: objects[item[1]] if _is_place(item) else item, value)


def each_item(change: Callable[[Any], Any], value: Any) -> Any:
    """Build the same nesting of containers, with each item and each key changed."""
    if isinstance(value, dict):
        return dict(each_item(change, list(value.items())))
    if isinstance(value, list | tuple) and not _is_place(value):
        items = [each_item(change, item) for item in value]
        return items if isinstance(value, list) else getattr(value, "_make", tuple)(items)
    return change(value)


def _is_place(item: Any) -> bool:
    return type(item) is tuple and len(item) == 2 and type(item[0]) is str and item[0] == PLACE
