import sums_numbers

from autograder.checks import exercise

apples = exercise("Apples", points=2)


@apples.own_numbers(sums_numbers.baskets)
def questions(ask, numbers):
    both = numbers.red + numbers.green
    answer = ask.number("in_all", both, working="numbers.red + numbers.green")
    answer.mistake(numbers.red - numbers.green, "subtracts", "Add the two baskets.")
