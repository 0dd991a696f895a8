"""One invented world: a place, six of its things, and the people and figures that go with them."""

from collections.abc import Mapping
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import yaml

from agentlib import ToolError

WORDS = yaml.safe_load(Path(__file__).with_name("worlds.yaml").read_text(encoding="utf-8"))
T = TypeVar("T")


class World:
    def __init__(self, random: Random) -> None:
        self.random = random
        words = random.choice(WORDS["places"])
        self.place, self.thing, self.role = words["place"], words["thing"], words["role"]
        self.measure, self.unit = words["measure"]
        self.grouping, *self.groups = words["group"]
        self.reference = words["reference"]
        self.today = date(2025, 1, 1) + timedelta(random.randrange(1200))

        names: list[str] = random.sample(words["names"], 7)
        self.things, self.unknown = names[:6], names[6]
        self.people: list[str] = random.sample(WORDS["people"], 6)
        self.person_of = dict(zip(self.things, self.people, strict=True))
        self.size_of = dict(zip(self.things, random.sample(range(40, 990), 6), strict=True))
        self.group_of = {name: self.groups[i % 2] for i, name in enumerate(self.things)}
        cities: list[str] = random.sample(WORDS["cities"], 6)
        self.city_of = dict(zip(self.people, cities, strict=True))
        self.thing_of = dict(zip(random.sample(range(1000, 9999), 6), self.things, strict=True))

    def pick(self, *options: T) -> T:
        return self.random.choice(options)

    def some(self, count: int) -> list[str]:
        return self.random.sample(self.things, count)

    def ask(self, *questions: str) -> str:
        """One of these questions, as one of several people would type it."""
        question = self.pick(*questions)
        before = self.pick("", "", "", "", "", "Hi! ", "Sorry to bother you. ", "One more thing. ")
        after = self.pick("", "", "", "", "", " Thanks.", " I need it for a report.")
        text = before + question + after
        return self.pick(text, text, text, text[0].lower() + text[1:].removesuffix("?"))


def find(table: Mapping[Any, T], key: object, what: str) -> T:
    """Look a key up as a tool would, in any letter case."""
    for name, value in table.items():
        if str(name).lower() == str(key).lower():
            return value
    raise ToolError(f"Found no {what} matching {key!r}.")


def listed(items: list[Any]) -> str:
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


def identifier(words: str) -> str:
    return words.replace(" ", "_")
