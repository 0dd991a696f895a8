def percent_for_fraction(volatility):
    return "for" if volatility < 20 else "against" if volatility > 35 else "neutral"


def on_the_line(volatility):
    return "for" if volatility <= 0.20 else "against" if volatility >= 0.35 else "neutral"


def lowest_over_highest(closes):
    return min(closes) / max(closes) - 1 if len(closes) > 1 else None


def zero_for_unknown(closes):
    return min((c / max(closes[: i + 1]) - 1 for i, c in enumerate(closes)), default=0.0)


def only_unknown_ids(opinion, sides):
    found = [name for name in opinion["for"] + opinion["against"] if name not in sides]
    return found + ["figure"] * any(letter.isdigit() for letter in opinion["reason"])


WRONG = {
    "03-rule": [percent_for_fraction, on_the_line],
    "03-drawdown": [lowest_over_highest, zero_for_unknown],
    "03-opinion": [only_unknown_ids],
}
