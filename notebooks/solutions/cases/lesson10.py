"""The exercises of lesson 10: split with an overlap, join two rankings, and check a quotation."""

from random import Random

from agentlib.course.exercise import Exercise

overlap = Exercise(
    "10-overlap",
    "Split with an overlap",
    name="overlapping",
    hints=[
        "Each piece starts `size - overlap` words after the last. `range` can take that step.",
        "Add `words[start : start + size]`, and stop once `start + size` reaches `len(words)`.",
    ],
)
overlap.example("cuts with no overlap", [*"abcd"], 2, 0, gives=[["a", "b"], ["c", "d"]])
overlap.example("repeats the end of the last piece", [*"abcd"], 3, 1, gives=[[*"abc"], [*"cd"]])
overlap.example(
    "stops when a piece reaches the end",
    [*"abcde"],
    3,
    1,
    gives=[[*"abc"], [*"cde"]],
    tip="A piece that only repeats the end of the last one adds nothing.",
)
overlap.example("keeps a text that is shorter than the overlap", ["a"], 3, 2, gives=[["a"]])
overlap.example("makes no pieces of no words", [], 3, 1, gives=[])


def _words(random: Random, size: int) -> tuple[list[str], int, int]:
    length = random.randint(1, 5)
    return [*"abcdefghijkl"[: random.randint(0, 2 * size)]], length, random.randrange(length)


overlap.compare(_words)

fuse = Exercise(
    "10-fuse",
    "Join two rankings",
    name="fuse",
    hints=[
        "`enumerate(ranking, 1)` gives each id with its place, counting from 1.",
        "Keep a dict, and add to it: `scores[id] = scores.get(id, 0) + ...`.",
    ],
)
FIRST, SECOND = 1 / 61, 1 / 62
fuse.example(
    "scores each place",
    [["a", "b"]],
    gives={"a": FIRST, "b": SECOND},
    tip="The first place is 1, not 0.",
)
fuse.example(
    "adds up a passage that both searches found",
    [["a", "b"], ["c", "b"]],
    gives={"a": FIRST, "b": 2 * SECOND, "c": FIRST},
    tip="b is second in both rankings, so it gets 1 / 62 twice.",
)
fuse.example("allows a search that found nothing", [[], ["a"]], gives={"a": FIRST})
fuse.compare(
    lambda random, size: ([random.sample("abcdef", random.randint(0, size)) for _ in range(3)],),
)

quote = Exercise(
    "10-quote",
    "Check whole words",
    name="really_says",
    hints=[
        'Tidy both texts alike: `[word.strip(".,") for word in text.lower().split()]`.',
        "Join each list with spaces, and put a space at both ends. Now `in` sees whole words.",
    ],
)
DEBT = "It owes 95 million, at 6.5% a year."
quote.example("finds words from the middle", DEBT, "owes 95", gives=True)
quote.example("finds the whole passage", DEBT, DEBT, gives=True)
quote.example("ignores case and spacing", DEBT, "it  OWES\n95", gives=True)
quote.example("ignores a comma or full stop at a word's end", DEBT, "95 million.", gives=True)
quote.example(
    "refuses part of a number",
    DEBT,
    "5 million",
    gives=False,
    tip="`in` finds 5 inside 95. Compare whole words.",
)
quote.example("keeps a decimal point", DEBT, "at 65%", gives=False, tip="Use `strip`.")
quote.example(
    "refuses the end of a decimal",
    DEBT,
    "5% a year",
    gives=False,
    tip="6.5% is one word. Split at spaces only.",
)
quote.example("refuses words that are not side by side", DEBT, "owes million", gives=False)
quote.example("refuses an empty quotation", DEBT, " ", gives=False)


def _texts(random: Random, size: int) -> tuple[str, str]:
    words = ["it", "It", "owes", "5", "95", "9", "9.5", "5,", "owes."]
    return " ".join(random.choices(words, k=size)), " ".join(random.choices(words, k=size % 3))


quote.compare(_texts)
