"""From what a person types to a ticker, or to the tickers that they might mean."""

import re
import unicodedata
from difflib import get_close_matches

from agentlib.stocks.markets.records import Candidate, UnknownSymbol

LONGEST = 100
TICKER = re.compile(r"\^?[A-Z0-9][A-Z0-9.&=-]{0,23}")
_LEGAL_FORMS = re.compile(
    r"^the |( (inc|incorporated|corp|corporation|co|company|plc|ltd|limited|group|holdings?"
    r"|and|com|ag|se|sa|nv|spa))+$"
)


def tidy(text: str) -> str:
    """The text without surrounding space, quotes or a leading dollar sign."""
    if not isinstance(text, str) or len(text) > LONGEST:
        raise UnknownSymbol(f"A ticker or company name is text of at most {LONGEST} characters.")
    text = one_line(unicodedata.normalize("NFKC", text))
    text = text.strip("\"'“”‘’,; ").removeprefix("$").strip()
    if not text:
        raise UnknownSymbol("Give a ticker, such as AAPL, or a company's name.")
    return text


def as_ticker(text: str) -> str:
    """Yahoo's spelling: a share class follows a hyphen (BRK-B), an exchange a dot (TSCO.L)."""
    return re.sub(r"^([A-Z]{1,5})[./ ]([ABC])(?=$|\.[A-Z]{1,2}$)", r"\1-\2", text.upper())


def one_line(text: str) -> str:
    """One line, without control characters."""
    return "".join(char for char in " ".join(text.split()) if char.isprintable())


def words(text: str) -> str:
    """Lower-case words, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("&", " and "))
    letters = "".join(char for char in letters if not unicodedata.combining(char))
    return " ".join(re.findall(r"\w+", re.sub(r"(?<=\b\w)\.", "", letters)))


def short_name(name: str) -> str:
    """'The Coca-Cola Company' -> 'coca cola'."""
    return _LEGAL_FORMS.sub("", words(name))


def choose(text: str, names: dict[str, str], where: str) -> str:
    """The one ticker in `names` that the text is certain to mean."""
    text = tidy(text)
    for ticker in text.upper(), as_ticker(text):
        if ticker in names:
            return ticker
    wanted = short_name(text)
    short = {ticker: short_name(name) for ticker, name in names.items()}
    exact = [t for t, name in short.items() if name.replace(" ", "") == wanted.replace(" ", "")]
    if len(exact) == 1:
        return exact[0]
    near = exact or _similar(wanted, short)
    if near:
        candidates = [Candidate(ticker, names[ticker]) for ticker in near[:5]]
        raise UnknownSymbol(f"{text!r} is not a ticker in {where}.", candidates)
    listed = ", ".join([*names][:30]) + (" and more" if len(names) > 30 else "")
    raise UnknownSymbol(f"{text!r} is not in {where}, which holds {listed}.")


def _similar(wanted: str, names: dict[str, str]) -> list[str]:
    """The tickers with a name that holds the words, or a name or ticker that is spelt like them."""
    close = get_close_matches(wanted, [*names.values(), *map(str.lower, names)], cutoff=0.7)
    found = []
    for ticker, name in names.items():
        holds_the_words = wanted and f" {wanted}" in f" {name}"
        if holds_the_words or name in close or ticker.lower() in close:
            found.append(ticker)
    return found
