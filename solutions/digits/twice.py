"""One accuracy worked by hand in two ways: a model that is weak on one class and no other."""

from typing import Any

import digits_numbers

from autograder.checks import Wrong, as_number, exercise

HINTS = [
    "Start from the number of validation images in the weak class. How many of them are missed?",
    "Every other image is right. In the formula, the nine perfect classes together "
    "contribute their combined share of the images.",
]
ABOUT = """\
right_images: how many validation images the model gets right
by_counting:  its accuracy, from that count
by_formula:   its accuracy, from the class shares and the recalls"""
COUNTED = "round(numbers.total - numbers.weak_count * (1 - numbers.recall))"
TERMS = """weak_share = numbers.weak_count / numbers.total
by_formula = weak_share * numbers.recall + (1 - weak_share) * 1"""
twice = exercise("One accuracy, two ways", points=2, hints=HINTS)


@twice.own_numbers(digits_numbers.twice)
def questions(ask: Any, numbers: Any) -> None:
    weak, recall, total = numbers.weak, numbers.recall, numbers.total
    found, others = round(numbers.weak_count * recall), total - numbers.weak_count
    accuracy, plain_mean = (others + found) / total, (9 + recall) / 10
    ask.insist(abs(found - numbers.weak_count * recall) < 1e-9, "the right images are whole")
    ask.insist(abs(plain_mean - accuracy) > 0.01, "the plain mean of the recalls is far off")

    images = ask.number("right_images", others + found, weight=2, about=ABOUT, working=COUNTED)
    images.mistake(
        found,
        "only-the-twos",
        f"That accounts for the {weak}s alone. The images of the other nine classes count as well.",
    )
    images.mistake(
        others,
        "whole-class-lost",
        f"You took away every {weak}. A recall of {recall} means that some are still right.",
    )
    images.mistake(
        total * recall,
        "half-of-everything",
        f"The recall of {recall} belongs to class {weak} only, not to the whole validation set.",
    )

    counting = ask.number(
        "by_counting", accuracy, between=(0, 1), working=f"{COUNTED} / numbers.total"
    )
    counting.mistake(
        others / total,
        "share-without-the-twos",
        f"This treats every {weak} as wrong. Some of them are right.",
    )
    counting.mistake(
        recall, "recall-for-accuracy", "That is the recall of one class. Accuracy covers all ten."
    )

    formula = ask.number("by_formula", accuracy, between=(0, 1), working=TERMS)
    formula.mistake(
        9 + recall,
        "recalls-unweighted",
        "You added the recalls as they are. Each one is first weighted by its class's share.",
    )
    formula.mistake(
        found / total,
        "one-term-only",
        f"That is the term of class {weak} alone. The formula has a term for every class.",
    )
    if recall != 0.5:  # with the published figures, these two slips give the right answer
        images.mistake(
            total - found,
            "recall-for-misses",
            f"A recall is the share of a class that is right. You took that share of the {weak}s "
            "to be wrong.",
        )
        formula.mistake(
            plain_mean,
            "plain-mean-by-hand",
            "That is the plain mean of the recalls. These classes differ in size, so weight each "
            "recall by its class's share.",
        )


@twice.self_check
def is_a_count(right_images: Any) -> None:
    count = as_number(right_images, "right_images")
    if count < 0 or abs(count - round(count)) > 1e-6:
        raise Wrong("`right_images` is a number of images, so it should be a whole number.")
