from autograder.checks import exercise

HINTS = [
    "Stand on one evening in 2015. Could you work that number out before you go to bed?",
    "A fact about tomorrow is no leak if it is known today. A choice can leak, as a column can.",
]
leaks = exercise("Spot the leaks", points=5, hints=HINTS)

leaky = leaks.choice(
    "leaky_ideas",
    ["B", "C", "F"],
    list("ABCDEF"),
    shuffle=True,
    part_marks=True,
    about="A list of letters, each in quotes.",
)
leaky.mistake(
    "C", "month-not-over", "Early in a month, most days of that month's mean are still to come."
)
leaky.mistake(
    "D", "almanac-leaks", "The hours of daylight are known years ahead, so you have them tonight."
)
leaky.mistake(
    "E",
    "refitting-leaks",
    "Learning from days that are over is fair, provided that each forecast is made beforehand.",
)
leaky.mistake(
    "B", "filled-from-tomorrow", "The day after a gap is the very day that its row must forecast."
)
leaky.mistake(
    "F", "chosen-by-the-test-year", "Choosing by the 2015 error lets the test year shape the model."
)
leaky.mistake("A", "past-week-leaks", "All seven of those days are over when the forecast is made.")
leaky.right(("f", "c", "b"))
