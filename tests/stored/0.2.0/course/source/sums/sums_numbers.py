from autograder.student import own_numbers


@own_numbers(red=30, green=6)
def baskets(chance):
    return {"red": chance.randint(61, 120), "green": chance.randint(5, 24)}
