"""Finding the figures in a text, in digits or in words, and telling whether a source holds them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORDS = {w: n for n, w in enumerate(_SMALL.split())}
WORDS |= {w: 10 * n for n, w in enumerate(_TENS.split(), 2)}
PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
SCALES |= {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "t": 1e12, "tn": 1e12}
MONTHS_IN = {"day": 1 / 30, "week": 7 / 30, "month": 1, "year": 12}
CURRENCIES = {"$": "$", "dollar": "$", "£": "GBP", "pound": "GBP", "€": "EUR", "euro": "EUR"}
CURRENCIES |= {"¥": "JPY", "yen": "JPY"} | dict.fromkeys(["usd", "cad", "aud", "hkd", "twd"], "$")
CURRENCIES |= {code.lower(): code for code in ("GBP", "EUR", "JPY", "CHF", "CNY", "INR")}
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_WORD = rf"(?:{'|'.join(WORDS)})\b"
_MONTH = r"""(?-i:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?
    |Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"""
_DAY = r"\d\d?(?:st|nd|rd|th)?\b(?![.,]\d|%)"
_FIGURE = re.compile(
    rf"""
      (?P<iso>\b\d{{4}}-\d\d-\d\d\b)
    | (?P<date>\b(?:{_DAY}\ (?:of\ )?{_MONTH}|{_MONTH}\ {_DAY})(?:,?\ \d{{4}}\b)?)
    | \b(?P<share>(?:an?|{_WORD})[- ](?P<part>{"|".join(PARTS)})s?\b
        (?!-|\ (?:party|time|year|straight|consecutive))|(?<!first\ )(?<!second\ )half\b)
    | \b(?P<vague>(?:doubl|tripl|trebl|quadrupl|halv)(?:e|e[sd]|ing)(?:[- ]digits?)?|twice|thrice
        |single[- ]digits?|dozens?|(?:{"|".join(WORDS)}|hundred)fold
        |(?:hundred|thousand|million|billion|trillion)s)\b
    | (?P<sign>(?<![\w%])[-+−])?(?P<symbol>[$£€¥]\ ?)?
      (?: (?P<digits>(?:\d{{1,3}}(?:,\d{{3}}){{1,9}}(?!\d)|\d+)(?:\.\d+)?|(?<!\w)\.\d+|[¼-¾⅐-⅞])
        | \b(?P<words>(?:{_WORD}|a(?=\ (?:hundred|thousand|[mb]illion|trillion)\b))
            (?:[- ](?:{_WORD}|hundred(?:\ and(?=\ {_WORD}))?\b|point(?=\ {_WORD}))){{0,12}}))
      (?:\ ?(?P<scale>{"|".join(SCALES)})\b)?
      (?: [- ]?(?P<percent>%|per\ ?cent(?:age\ points?)?\b)
        | \ ?(?P<times>times\b|x\b|×)
        | [- ](?P<period>{"|".join(MONTHS_IN)})s?\b
        | \ (?P<currency>{"|".join(c for c in CURRENCIES if c.isalpha())})s?\b )?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LOOKALIKES = str.maketrans("ſıİ", "sii")  # IGNORECASE matches these, and lower() does not.
_LIST_NUMBER = re.compile(r"^ *\d[.)] (?=\S)", re.MULTILINE)


@dataclass(frozen=True)
class Numeral:
    """`unit` is "%", "times", "period" (in months), "date", a currency, or "" for none."""

    start: int
    end: int
    text: str
    value: float = float("nan")  # As for "doubled", which no source can be said to hold.
    unit: str = ""
    slack: float = 0.0  # How far off a value may be and still round to this one.
    sign: str = ""
    day: str = ""  # A date, as "2022-09-24" or, with no year, "-09-24".

    def held_by(self, source: "Numeral") -> bool:
        if source.day:
            return source.day.endswith(self.day) if self.day else self.text == source.day[:4]
        if {self.sign, source.sign} == {"+", "-"}:
            return False
        if self.sign == "-" and source.sign != "-" and source.unit != "%":
            return False  # But a fall of 30% may fairly be written as -30%.
        values = []
        if self.unit == source.unit or (self.unit == "" and source.unit != "period"):
            values.append(source.value)
        if (self.unit, source.unit) == ("times", ""):
            values.append(source.value)
        if (self.unit, source.unit) == ("", "%") and self.value < 10 and self.slack < 0.01:
            values.append(source.value / 100)
        return any(abs(value - self.value) <= self.slack * (1 + 1e-9) for value in values)


def numerals(text: str, names: Iterable[str] = ()) -> list[Numeral]:
    """Each figure in the text. The digits of a name, such as the S&P 500, are not one."""
    blanked = _LIST_NUMBER.sub(_blank, text).translate(_LOOKALIKES)
    for phrase in (phrase for name in names for phrase in _numbered(name)):
        blanked = re.sub(rf"(?<![\w$.]){phrase}(?!\w|%|[.,]\d)", _blank, blanked)
    return [found for match in _FIGURE.finditer(blanked) if (found := _read(match, text))]


def unheld(text: str, sources: Iterable[str], names: Iterable[str] = ()) -> list[Numeral]:
    """The figures in `text` that are in none of the sources, allowing for rounding and units."""
    names = list(names)
    known = [found for source in sources for found in numerals(source, names)]
    return [each for each in numerals(text, names) if not any(map(each.held_by, known))]


def _blank(match: re.Match[str]) -> str:
    return "_" * len(match[0])


def _numbered(name: str) -> Iterator[str]:
    """Patterns for the parts of a name that hold a number: "3M", or "S&P 500"."""
    words = name.replace(",", " ").split()
    for i, word in enumerate(words):
        if _FIGURE.search(word):
            alone = len(words) == 1 or not (word.isdigit() or word.isalpha())
            near = [word] if alone else words[max(i - 1, 0) :][:2]
            yield " ?".join(map(re.escape, near))


def _read(match: re.Match[str], text: str) -> Numeral | None:
    place = (*match.span(), text[match.start() : match.end()])
    part = {name: (said or "").lower().strip() for name, said in match.groupdict().items()}
    if part["iso"] or part["date"]:
        return Numeral(*place, unit="date", day=part["iso"] or _day(part["date"]))
    if part["vague"]:
        return Numeral(*place)
    if part["share"]:
        share = (
            100 * WORDS.get(re.split("[- ]", part["share"])[0], 1) / PARTS[part["part"] or "half"]
        )
        return Numeral(*place, share, "%", slack=share / 20)
    unit = CURRENCIES.get(part["currency"] or part["symbol"], "")
    unit = "%" if part["percent"] else "times" if part["times"] else unit
    if part["words"] == "one" and not (unit or part["scale"] or part["period"]):
        return None  # As in "one of the best".
    digits = part["digits"].replace(",", "") or _spelt(part["words"])
    if not digits[-1].isdecimal():
        digits = f"{unicodedata.numeric(digits):.2f}"
    value, scale = float(digits), SCALES.get(part["scale"], 1)
    if part["period"]:
        return Numeral(*place, value * MONTHS_IN[part["period"]], "period")
    slack = 0.5 * 10.0 ** -len(digits.partition(".")[2])
    is_year = re.fullmatch(r"(19|20)\d\d", match[0])
    if "." not in digits and digits.endswith("0") and not is_year:  # "About 30" may be 29.3.
        zeros = min(len(digits) - len(digits.rstrip("0")), 20)
        slack = max(slack, min(0.5 * 10**zeros, value / 20))
    sign = part["sign"].replace("−", "-")
    return Numeral(*place, value * scale, unit, slack * scale, sign)


def _day(written: str) -> str:
    month = next(i for i, name in enumerate(MONTHS, 1) if name in written)
    day, *year = re.findall(r"\d+", written)
    return f"{''.join(year)}-{month:02}-{int(day):02}"


def _spelt(words: str) -> str:
    """A number in words, such as twenty-nine point three, as digits."""
    whole, _, decimals = words.partition(" point ")
    total = 0
    for word in re.split("[- ]", whole):
        total = max(total, 1) * 100 if word == "hundred" else total + WORDS.get(word, word == "a")
    after = "".join(str(WORDS.get(word, "")) for word in re.split("[- ]", decimals))
    return f"{total}.{after}" if after else str(total)
