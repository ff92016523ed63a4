from autograder.checks import exercise


@exercise("Means", points=3)
def mean(numbers):
    """The mean of the numbers."""
    return sum(numbers) / len(numbers)


mean.example([1, 3])
mean.case([4, 4, 7])
mean.case([-3, 9, 0, 2])
mean.case([1, 2])
