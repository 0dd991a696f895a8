"""Finding numbers, words and refusals in an answer."""

import re
from decimal import Decimal

_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
# A hyphen is a minus sign only where it starts a word, so 2027-01-01 holds nothing negative.
_DIGITS = re.compile(
    r"(?P<minus>(?<![\w.])[-\u2212][$£€]?)?(?<![\w.])"
    r"(?P<size>(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?)"
)
_LIST_MARK = re.compile(r"^[ \t]*\d+[.)][ \t]+(?=\S)", re.MULTILINE)
_DECLINES = re.compile(
    r"\b(?:cannot|can't|can not|couldn't|could not|unable|not able|no way|unknown|unavailable"
    r"|(?:do|does|did)(?: not|n't) (?:know|have|exist|sell|stock|carry|provide|include|find)"
    r"|(?:not|isn't) (?:available|found|known|listed|provided|specified|possible|sold)"
    r"|(?:there is|there's|there are|has|have|found) no|no (?:such|information|record|tools?)"
    r"|none of (?:my|the|these) (?:\w+ )?(?:tools|functions))\b"
)


def numbers(text: str) -> list[Decimal]:
    """Every number written in digits, apart from those that mark a list's lines."""
    return [
        Decimal(("-" if found["minus"] else "") + found["size"].replace(",", ""))
        for found in _DIGITS.finditer(_LIST_MARK.sub("", text))
    ]


def mentions(text: str, value: str | float) -> bool:
    """Whether the text holds this whole number or word: 7 is not in 17, nor Rome in Romeo."""
    if isinstance(value, str):
        return any(_has_phrase(text, spelling.strip()) for spelling in value.split("|"))
    if value in range(len(_WORDS)) and _has_phrase(text, _WORDS[int(value)]):
        return True
    return Decimal(str(value)) in numbers(text)


def declines(text: str) -> bool:
    """Whether the text says, in one of the usual English ways, that it has no answer."""
    return bool(_DECLINES.search(text.casefold().replace("\u2019", "'")))


def _has_phrase(text: str, phrase: str) -> bool:
    if _DIGITS.fullmatch(phrase):
        return numbers(phrase)[0] in numbers(text)
    pattern = r"\s+".join(map(re.escape, phrase.casefold().split()))
    return bool(re.search(rf"(?<!\w){pattern}s?(?!\w)", text.casefold()))
