"""Which of Yahoo's stories are about the company. Most only mention it in passing."""

import re

from agentlib.stocks.markets.records import Headline
from agentlib.stocks.markets.symbols import short_name, words
from agentlib.stocks.markets.yahoo_records import Story

MOST = 6
# First words that many companies share.
_COMMON = re.compile(
    "advanced|american?|applied|bank|best|british|canadian|capital|china|deutsche|digital|dollar"
    "|energy|first|general|global|home|international|invesco|ishares|national|new|royal|southern"
    "|spdr|state|taiwan|texas|union|united|vanguard|western"
)


def concerning(ticker: str, name: str, stories: list[Story]) -> list[Headline]:
    """The newest headlines that name the company or its ticker, each once."""
    chosen = {
        words(story.headline.title): story.headline
        for story in stories
        if _names_it(ticker, name, story)
    }
    return sorted(chosen.values(), key=lambda headline: headline.published, reverse=True)[:MOST]


def _names_it(ticker: str, name: str, story: Story) -> bool:
    title, short = story.headline.title, short_name(name)
    symbol = re.escape(re.split(r"\.|-USD$", ticker)[0])
    if re.search(rf"[(:$] ?{symbol}\b(?![.-]\w)", title) and len(symbol) > 1:
        return True
    title_words = f" {words(re.sub(r'(?i)price targets?', '', title))} "
    if ticker not in story.tickers:
        # Yahoo files a story under one share class, so only a full name counts without its tag.
        return f" {short} " in title_words and (not story.tickers or " " in short or len(short) > 6)
    first = short.partition(" ")[0]
    return (
        f" {short} " in title_words
        or (len(first) > 3 and not _COMMON.fullmatch(first) and f" {first} " in title_words)
        or (len(symbol) > 2 and re.search(rf"\b{symbol}\b", title) is not None)
    )
