"""Optional and nested arguments: give what the question says, in the tool's form, and no more."""

from datetime import date
from typing import Any, Literal

from pydantic import BaseModel

from training.plans import Plan, Scene, new_tool, step
from training.scenes.general import common_knowledge
from training.scenes.world import WORDS, World, listed


class Line(BaseModel):
    item: str
    count: int


class Destination(BaseModel):
    city: str
    express: bool = False


def optional(w: World) -> Scene:
    def search(
        group: str | None = None,
        at_least: int = 0,
        order: Literal["ascending", "descending"] = "ascending",
        limit: int = 10,
    ) -> list[str]:
        found = [t for t in w.things if group in (None, w.group_of[t]) and w.size_of[t] >= at_least]
        return sorted(found, key=w.size_of.__getitem__, reverse=order == "descending")[:limit]

    def forecast(start: float, rate: float, years: int = 1) -> float:
        return round(start * (1 + rate) ** years, 1)

    finder = new_tool(
        w.pick(f"find_{w.thing}s", f"filter_{w.thing}s"),
        f"Find {w.thing}s, sorted by {w.measure}. The {w.grouping} is {' or '.join(w.groups)}.",
        search,
        w.grouping,
        w.pick("at_least", "minimum"),
    )
    grower = new_tool(
        w.pick("project_growth", "grow_figure"),
        "Grow a figure at a yearly rate, given as a fraction such as 0.02.",
        forecast,
        w.pick("start", "initial"),
        w.pick("rate", "yearly_rate"),
    )

    def searching() -> Plan:
        group = w.pick(None, *w.groups)
        at_least = w.pick(None, sorted(w.size_of.values())[1] // 10 * 10)
        order, limit = w.pick(None, "descending"), w.pick(None, None, 2)
        question = (
            w.pick("Show me the ", "I'd like the ", "List the ")
            + f"{group or ''} {w.thing}s".strip()
        )
        question += f" with {at_least} {w.unit} or more" if at_least else ""
        question += w.pick(", biggest first", ", from high to low") if order else ""
        question += w.pick(". Two will do.", ", but only two.") if limit else "."
        found = search(group, at_least or 0, "descending" if order else "ascending", limit or 10)
        steps = [
            step(
                f"{finder.name} does this. I give only what was said.",
                finder,
                group,
                at_least,
                order,
                limit,
            )
        ]
        answer = w.pick("I found {}.", "Here you are: {}.", "{}.").format(listed(found))
        return Plan("optional arguments", question, steps, "That is the list.", answer, found)

    def growing() -> Plan:
        start, years = w.random.randrange(200, 9000, 50), w.pick(None, 3, 4, 6)
        percents = w.random.sample([1.5, 3, 4, 7, 8, 12, 15], w.pick(1, 2))
        rates = " and at ".join(f"{percent}%" for percent in percents)
        span = f"in {years} years" if years else "next year"
        question = w.ask(
            f"We have {start} {w.unit} now. Growing at {rates} a year, where are we {span}?",
            f"At {rates} growth, what does {start} become {span}?",
        )
        steps = [
            step(
                f"{percent}% is {percent / 100} as a fraction.",
                grower,
                start,
                percent / 100,
                years,
                together=place > 0,
            )
            for place, percent in enumerate(percents)
        ]
        found = [forecast(start, percent / 100, years or 1) for percent in percents]
        answer = (
            f"You reach {listed([f'{n} at {p}%' for n, p in zip(found, percents, strict=True)])}."
        )
        return Plan("optional arguments", question, steps, "Each rate is done.", answer, found)

    question, subject = w.pick(
        (f"Rename {w.things[0]} to {w.unknown}.", f"rename {w.thing}s"),
        (f"Draw a chart of each {w.thing}'s growth.", "draw a chart"),
        ("What growth rate did our rivals have?", "find out your rivals' growth"),
    )
    thought, answer = f"The tools sound close, but none can {subject}.", f"I cannot {subject} here."
    near_miss = Plan("no tool fits", question, [], thought, answer, declines=True)
    plans = [searching(), searching(), searching(), growing(), growing(), near_miss]
    return Scene([finder, grower], [*plans, common_knowledge(w)])


def nested(w: World) -> Scene:
    def quote(lines: list[Line], to: Destination, day: date | None = None) -> dict[str, int]:
        return {"euros": sum(len(line.item) * line.count for line in lines) + 15 + 20 * to.express}

    names = w.pick(("lines", "to", "day"), ("items", "destination", "send_on"))
    name = w.pick("shipping_quote", "estimate_postage", "courier_cost")
    quoter = new_tool(name, "Work out what a parcel would cost to send.", quote, *names)

    def quoting() -> Plan:
        goods = w.random.sample(["poster", "badge", "leaflet", "banner", "mug"], w.pick(1, 2))
        lines: list[Any] = [{"item": item, "count": w.random.randint(2, 60)} for item in goods]
        to: Any = {"city": w.pick(*WORDS["cities"])} | w.pick({}, {"express": True})
        written, day = w.pick(("", None), w.day())
        what = listed([f"{line['count']} {line['item']}s" for line in lines])
        how = f"{what} to {to['city']}" + (" by express" if "express" in to else "")
        how += f", leaving {written}" if day else ""
        question = w.ask(f"What would it cost to send {how}?", f"Price up {how}.")
        euros = quote([Line(**line) for line in lines], Destination(**to))["euros"]
        steps = [step(f"{name} takes all of it in one call.", quoter, lines, to, day)]
        answer = w.pick(f"It would cost {euros} euros.", f"Sending that is {euros} euros.")
        return Plan("nested arguments", question, steps, f"{euros} is the cost.", answer, [euros])

    count = w.random.randint(2, 60)
    thought, answer = (
        "The city is missing, and I must not invent it.",
        "Which city are they going to?",
    )
    unclear = Plan("missing detail", f"How much to ship {count} posters?", [], thought, answer)
    return Scene([quoter], [quoting(), quoting(), quoting(), quoting(), unclear])
