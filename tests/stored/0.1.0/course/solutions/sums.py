
import numpy as np
from autograder.checks import KnownAnswers, case

def total(numbers):
    return sum(int(number) for number in numbers)  # the secret reference

def mean(numbers):
    return total(numbers) / len(numbers)

CASES = [case(np.array(numbers)) for numbers in ([1, 2], [4, 4, 7], [-3, 9, 0, 1])]
KNOWN = KnownAnswers()

@KNOWN.mistake("skips-the-first", "The loop starts at the second number.")
def skips(numbers):
    return sum(numbers[1:])

@KNOWN.right
def with_numpy(numbers):
    return np.sum(numbers)
