import io
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.sandbox import from_child
from autograder.sandbox.remote import Asker

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=80)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
SHAPES = arrays.array_shapes(min_side=0, max_side=3)
VALUES = st.recursive(
    SCALARS
    | st.builds(range, st.integers(-9, 9), st.integers(-9, 9))
    | arrays.arrays(st.sampled_from(sorted(from_child.ARRAY_TYPES)), SHAPES)
    | st.lists(st.text("abé", max_size=3), min_size=1).map(np.array),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.integers(), inner),
    max_leaves=8,
)
TAGS = st.sampled_from(["tuple", "dict", "range", "array", "items", "handle", "...", "other"])
NEARLY_MESSAGES = st.recursive(
    SCALARS | st.integers(0, 3) | st.sampled_from(["<f8", "|O", {"handle": [0, "Model", True]}]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TAGS, inner, max_size=1),
    max_leaves=8,
)


def received(data):
    stream = io.BytesIO(data)
    # This asker has no channel, so a message that made it ask anything would fail the test.
    return from_child.receive(lambda size: stream.read(size).ljust(size), Asker(None)._resolve)


def framed(text, buffers=b""):
    return from_child.HEADER.pack(len(text), len(buffers)) + text + buffers


def sent(value):
    return received(from_child.pack(value, lambda other: [0, type(other).__name__, False]))


@seeded
@given(VALUES)
def test_values_arrive_as_they_were_sent(value):
    np.testing.assert_equal(sent(value), value)
    assert repr(sent(value)) == repr(value)


@seeded
@given(NEARLY_MESSAGES, st.binary(max_size=24))
def test_junk_gives_a_value_or_garbled(message, noise):
    whole = framed(json.dumps(message).encode(), noise)
    for data in (whole, framed(noise), whole[:-3] + noise, b"\xff" + noise):
        try:
            value = received(data)
        except from_child.Garbled:
            continue
        assert from_child.pack(value, lambda _: 0)


@pytest.mark.parametrize(
    "message",
    [
        {"dict": {"handle": [0, "Model", True]}},
        {"dict": [[key * (2**61 - 1), 0] for key in range(1000)]},
        {"array": ["|O", [1]]},
        {"array": ["<f8", [10**9]]},
        {"array": ["<f8", [10**9, 0]]},
        {"range": [10**12]},
        10**400,
    ],
    ids=lambda message: str(message)[:30],
)
def test_a_costly_message_is_garbled(message):
    with pytest.raises(from_child.Garbled):
        received(framed(json.dumps(message).encode()))


def test_labels_are_not_padded_without_bound():
    labels = ["x" * from_child.LONGEST_LABEL] + [""] * 100_000
    array = sent(np.array(labels, dtype=object))
    assert array.tolist() == labels and array.nbytes < from_child.LARGEST_ARRAYS


@pytest.mark.parametrize("value", [range(10**30), np.empty((10**9, 0)), np.zeros([1] * 9)])
def test_an_honest_but_huge_value_is_refused_by_its_sender(value):
    with pytest.raises(from_child.TooLarge):
        sent(value)


def test_the_deepest_value_that_can_be_sent_can_be_read():
    value = np.zeros(1)
    for _ in range(from_child.DEEPEST):
        value = {"in": value}
    assert sent(value) == value
    with pytest.raises(from_child.TooLarge):
        sent([value])


def test_a_huge_integer_keeps_its_sign():
    assert sent([10**400, -(10**400)]) == [np.inf, -np.inf]
