from autograder.checks import exercise


@exercise("Totals", points=2, hints=["Start from 0, and add each number."])
def total(numbers):
    """The sum of the numbers."""
    return sum(numbers)


total.example([1, 2])
total.case([4, 4, 7])
total.case([-3, 9, 0, 1])


@total.mistake
def skips_the_first(numbers):
    """The loop starts at the second number."""
    return sum(numbers[1:])
