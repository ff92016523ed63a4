"""Five choices on using a baseline well, with a lesson for every wrong option."""

from autograder.checks import KnownAnswers

OPTIONS = ["A", "B", "C", "D"]

THE_BAR = "C"
BAR_KNOWN = KnownAnswers()
BAR_KNOWN.typed_mistake(
    "B",
    "bar-from-majority",
    "Passing the majority rule shows only that something was learned. A network has to earn "
    "its extra cost.",
)
BAR_KNOWN.typed_mistake(
    "A",
    "bar-from-training",
    "A model has already seen its training images, so that score flatters it.",
)
BAR_KNOWN.typed_mistake(
    "D",
    "bar-from-average",
    "An average that includes a flattering score still flatters, only by half as much.",
)

ACCURACY_UNFAIR = "B"
UNFAIR_KNOWN = KnownAnswers()
UNFAIR_KNOWN.typed_mistake(
    "A",
    "unfair-with-many-classes",
    "More classes make the task harder, but each still has the same weight in the score.",
)
UNFAIR_KNOWN.typed_mistake(
    "C",
    "unfair-with-two-classes",
    "Guessing scores well here, but a model that ignored either class would lose half its score.",
)
UNFAIR_KNOWN.typed_mistake(
    "D",
    "unfair-with-noisy-images",
    "Poor images lower every model's accuracy, and the score then reports that honestly.",
)

STUCK_NETWORK = "D"
STUCK_KNOWN = KnownAnswers()
STUCK_KNOWN.typed_mistake(
    "C",
    "stuck-learned-a-little",
    "Zero is not where learning starts. Recall what a rule scores without looking at the image.",
)
STUCK_KNOWN.typed_mistake(
    "A",
    "stuck-task-too-hard",
    "Think of what logistic regression reached with the very same pixels.",
)
STUCK_KNOWN.typed_mistake(
    "B",
    "stuck-memorised",
    "A network that had memorised its training images would score well on them.",
)

OPEN_TEST_SET = "A"
TEST_SET_KNOWN = KnownAnswers()
TEST_SET_KNOWN.typed_mistake(
    "C",
    "test-as-tie-break",
    "Breaking a tie is choosing a model, and a set that helps to choose flatters the winner.",
)
TEST_SET_KNOWN.typed_mistake(
    "B",
    "test-after-every-change",
    "A score that guides your changes is no longer independent of them. That is validation's job.",
)
TEST_SET_KNOWN.typed_mistake(
    "D",
    "test-before-training",
    "Whatever you learn from those images can shape the model that you go on to build.",
)

LEAKY_SCALING = "C"
LEAK_KNOWN = KnownAnswers()
LEAK_KNOWN.typed_mistake(
    "B",
    "leak-from-training-mean",
    "Applying a number to held-out images is fine. Ask which images the number was measured on.",
)
LEAK_KNOWN.typed_mistake(
    "A",
    "leak-from-sixteen",
    "The 16 comes from how the images were made. You would know it without seeing any of them.",
)
LEAK_KNOWN.typed_mistake(
    "D",
    "leak-from-own-image",
    "Here each image is scaled using itself alone, so nothing passes from one set to another.",
)
