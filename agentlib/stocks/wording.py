"""Numbers as they appear in sentences, the same in every locale."""

from datetime import timedelta
from math import floor, log10

_SCALES = {"trillion": 1e12, "billion": 1e9, "million": 1e6}


def percent(fraction: float) -> str:
    # A yield of 0.02% must not read as nothing.
    places = 2 if 0 < abs(fraction) < 0.001 else 1
    return f"{fraction:z,.{places}%}"


def ratio(value: float) -> str:
    return f"{value:z,.{2 if abs(value) < 10 else 1}f}"


def money(amount: float, currency: str | None) -> str:
    unit = f" {currency}" if currency else ""
    for word, scale in _SCALES.items():
        if abs(amount) >= scale:
            return f"{amount / scale:,.2f} {word}{unit}"
    if 0 < abs(amount) < 1:
        whole, decimals = f"{amount:.{3 - floor(log10(abs(amount)))}f}".split(".")
        return f"{whole}.{decimals.rstrip('0').ljust(2, '0')}{unit}"
    return f"{amount:z,.2f}{unit}"


def change(fraction: float) -> str:
    return f"{'fell' if fraction < 0 else 'rose'} {percent(abs(fraction))}"


def gap(fraction: float) -> str:
    return f"{percent(abs(fraction))} {'below' if fraction < 0 else 'above'}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def age(span: timedelta) -> str:
    minutes = max(0, int(span.total_seconds() // 60))
    if minutes < 120:
        return count(minutes, "minute")
    return count(minutes // 60, "hour") if span.days < 2 else count(span.days, "day")


def sentences(*parts: str) -> str:
    return " ".join(part for part in parts if part)
