"""Lesson 07: does it work?"""

from agentlib.course.exercise import Exercise

rate = Exercise(
    "07-rate",
    "Work out a success rate",
    name="success_rate",
    hints=[
        "A run with no mark is not a failure. Leave it out before you count anything.",
        "Keep a mark if `mark is not None`. Python counts `True` as 1, so `sum(marked)` is the "
        "number of passes.",
    ],
)
rate.example("three passes out of four", [True, True, False, True], gives=0.75)
rate.example("no passes at all", [False, False], gives=0.0)
rate.example("leaves out a run with no mark", [True, None, False, None], gives=0.5)
rate.example("has no rate when nothing was marked", [None, None], gives=None)

changes = Exercise(
    "07-changes",
    "Find what a change mended and what it broke",
    name="what_changed",
    hints=[
        "Go through the questions in `before`, and look each one up in `after`.",
        "A question was mended if `question in after and after[question] and not "
        "before[question]`. Return the two lists as `mended, broken`.",
    ],
)
changes.example(
    "finds a task that was mended",
    {"kettle": False, "wok": True},
    {"kettle": True, "wok": True},
    gives=(["kettle"], []),
)
changes.example(
    "sees a breakage that an equal score hides",
    {"kettle": False, "wok": True, "whisk": False},
    {"kettle": True, "wok": False, "whisk": False},
    gives=(["kettle"], ["wok"]),
)
changes.example(
    "pairs tasks by question, not by position",
    {"kettle": True, "wok": False},
    {"wok": False, "kettle": True},
    gives=([], []),
)
changes.example(
    "skips a task that was run only once",
    {"kettle": True, "wok": True},
    {"kettle": False, "ladle": True},
    gives=([], ["kettle"]),
)

scorer = Exercise(
    "07-scorer",
    "Write a scorer",
    name="is_right",
    hints=[
        "Compare numbers, not text. First make a set of all the numbers in the answer.",
        'Remove the commas, then `re.findall(r"\\d+(?:\\.\\d+)?", text)` finds each number and '
        "`float` reads it. Do the same for the question.",
        "Take the question's numbers away from the answer's. What is left must be `{expected}`.",
    ],
)
_STOCK, _SUM = "How many woks are in stock?", "What is 250 times 50?"
scorer.example("passes a right answer that ends a sentence", _STOCK, "We have 36.", 36, gives=True)
scorer.example("fails a wrong answer", _STOCK, "We have 35 woks.", 36, gives=False)
scorer.example("does not find 36 inside 360", _STOCK, "We have 360 woks.", 36, gives=False)
scorer.example("does not find 36 inside 36.5", _STOCK, "About 36.5 woks.", 36, gives=False)
scorer.example("knows that 8.50 is 8.5", "What is a mug?", "It is £8.50.", 8.5, gives=True)
scorer.example("reads a comma in thousands", _SUM, "It is 12,500.", 12500, gives=True)
scorer.example("allows the question's numbers", _SUM, "250 x 50 = 12500", 12500, gives=True)
scorer.example("fails a spread of guesses", _STOCK, "35, 36 or 37.", 36, gives=False)
scorer.example("fails an answer with no number", _STOCK, "I cannot tell.", 36, gives=False)
scorer.example("fails a run with no answer", _STOCK, None, 36, gives=False)
