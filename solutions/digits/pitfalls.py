"""Five choices on using a baseline well, with a lesson for every wrong option."""

from autograder.checks import exercise

HINTS = [
    "For questions 1, 4 and 5, ask which images had an influence on the model or the number.",
    "For question 2, reread section 8. For question 3, look at both of your baselines.",
]
OPTIONS = ["A", "B", "C", "D"]
pitfalls = exercise("Five judgement calls", points=3, hints=HINTS)

bar = pitfalls.choice("the_bar", "C", OPTIONS, shuffle=True, about="One letter each, in quotes.")
bar.mistake(
    "B",
    "bar-from-majority",
    "Passing the majority rule shows only that something was learned. A network has to earn "
    "its extra cost.",
)
bar.mistake(
    "A",
    "bar-from-training",
    "A model has already seen its training images, so that score flatters it.",
)
bar.mistake(
    "D",
    "bar-from-average",
    "An average that includes a flattering score still flatters, only by half as much.",
)

unfair = pitfalls.choice("accuracy_unfair", "B", OPTIONS, shuffle=True)
unfair.mistake(
    "A",
    "unfair-with-many-classes",
    "More classes make the task harder, but each still has the same weight in the score.",
)
unfair.mistake(
    "C",
    "unfair-with-two-classes",
    "Guessing scores well here, but a model that ignored either class would lose half its score.",
)
unfair.mistake(
    "D",
    "unfair-with-noisy-images",
    "Poor images lower every model's accuracy, and the score then reports that honestly.",
)

stuck = pitfalls.choice("stuck_network", "D", OPTIONS, shuffle=True)
stuck.mistake(
    "C",
    "stuck-learned-a-little",
    "Zero is not where learning starts. Recall what a rule scores without looking at the image.",
)
stuck.mistake(
    "A",
    "stuck-task-too-hard",
    "Think of what logistic regression reached with the very same pixels.",
)
stuck.mistake(
    "B",
    "stuck-memorised",
    "A network that had memorised its training images would score well on them.",
)

test_set = pitfalls.choice("open_test_set", "A", OPTIONS, shuffle=True)
test_set.mistake(
    "C",
    "test-as-tie-break",
    "Breaking a tie is choosing a model, and a set that helps to choose flatters the winner.",
)
test_set.mistake(
    "B",
    "test-after-every-change",
    "A score that guides your changes is no longer independent of them. That is validation's job.",
)
test_set.mistake(
    "D",
    "test-before-training",
    "Whatever you learn from those images can shape the model that you go on to build.",
)

leak = pitfalls.choice("leaky_scaling", "C", OPTIONS, shuffle=True)
leak.mistake(
    "B",
    "leak-from-training-mean",
    "Applying a number to held-out images is fine. Ask which images the number was measured on.",
)
leak.mistake(
    "A",
    "leak-from-sixteen",
    "The 16 comes from how the images were made. You would know it without seeing any of them.",
)
leak.mistake(
    "D",
    "leak-from-own-image",
    "Here each image is scaled using itself alone, so nothing passes from one set to another.",
)
