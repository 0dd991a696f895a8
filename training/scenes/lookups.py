"""Look-ups: one call, chains, lists, conditions, errors, follow-up questions and typed answers.

The thoughts have the same form as those in the stories: what is known, and then what is needed.
"""

import json
from typing import Any, Literal

from pydantic import create_model

from agentlib import ToolError
from training.plans import DONE, Plan, Scene, Step, new_tool, step
from training.scenes.general import common_knowledge, no_tool_fits
from training.scenes.world import World, find, identifier, listed


class LookUps:
    def __init__(self, w: World) -> None:
        self.w, self.state = w, {"busy": True}
        self.slow_thing = w.things[-1]  # The first look-up of its person times out.
        name = w.pick("get_{0}", "{1}_{0}", "lookup_{0}", "fetch_{1}_{0}", "{0}_for").format
        verb = w.pick("Get", "Return", "Look up", "Gives")
        key = w.pick(w.thing, "name", f"{w.thing}_name")

        def size(thing: str) -> int:
            return find(w.size_of, thing, w.thing)

        def person(thing: str) -> str:
            if thing == self.slow_thing and self.state["busy"]:
                self.state["busy"] = False
                raise ToolError("The service timed out. Try again.")
            return find(w.person_of, thing, w.thing)

        def city(person: str) -> str:
            return find(w.city_of, person, w.role)

        def thing(number: int) -> str:
            return find(w.thing_of, number, w.reference)

        def members(group: str) -> list[str]:
            return [name for name in w.things if w.group_of[name] == group.lower()]

        def calculate(a: float, operator: Literal["+", "-", "*"], b: float) -> float:
            result = {"+": a + b, "-": a - b, "*": a * b}[operator]
            return int(result) if result == int(result) else result

        a, things = f"{verb} the", f"{w.thing}s"
        self.size = new_tool(
            name(w.measure, w.thing), f"{a} {w.measure} of one {w.thing}, in {w.unit}.", size, key
        )
        self.person = new_tool(name(w.role, w.thing), f"{a} {w.thing}'s {w.role}.", person, key)
        self.city = new_tool(
            name("city", w.role), f"{a} {w.role}'s home city.", city, w.pick(w.role, "person")
        )
        self.thing = new_tool(
            name(w.thing, w.reference),
            f"{a} {w.thing} that a {w.reference} is for.",
            thing,
            w.pick("number", f"{w.reference}_id"),
        )
        self.members = new_tool(
            f"list_{things}", f"List the {things} of one {w.grouping}.", members, w.grouping
        )
        self.calculate = new_tool(w.pick("calculate", "arithmetic"), "Do one sum.", calculate)

    def any_thing(self) -> str:
        return self.w.pick(*self.w.things[:-1])

    def any_reference(self) -> tuple[int, str]:
        return self.w.pick(*list(self.w.thing_of.items())[:-1])

    def size_sentence(self, thing: str) -> str:
        w, size = self.w, f"{self.w.size_of[thing]} {self.w.unit}"
        return w.pick(
            f"The {w.measure} of {thing} is {size}.",
            f"For {thing}, it is {size}.",
            f"{thing} comes to {size}.",
        )

    def city_sentence(self, person: str) -> str:
        verb = self.w.pick("lives in", "is based in", "is from")
        return f"{person} {verb} {self.w.city_of[person]}."

    def ask_size(self, thing: str) -> Step:
        return step(f"I need the {self.w.measure} of {thing}.", self.size, thing)

    def ask_person(self, thing: str, **flags: bool) -> Step:
        return step(f"I need the {self.w.role} of {thing}.", self.person, thing, **flags)

    def one_call(self) -> Plan:
        w, thing = self.w, self.any_thing()
        question = w.ask(
            f"What's the {w.measure} of {thing}?",
            f"How many {w.unit} for {thing}?",
            f"Check {thing}'s {w.measure} for me.",
        )
        steps = [self.ask_size(thing)]
        thought = f"The {w.measure} is {w.size_of[thing]}. {DONE}"
        answer = self.size_sentence(thing)
        return Plan("one call", question, steps, thought, answer, [w.size_of[thing]])

    def chain_of_two(self) -> Plan:
        w, (number, thing) = self.w, self.any_reference()
        question = w.ask(
            f"What {w.measure} goes with {w.reference} {number}?",
            f"I have {w.reference} {number} here. How many {w.unit} is its {w.thing}?",
        )
        steps = [
            step(
                f"I need the {w.measure} for {number}. For that I first need its {w.thing}.",
                self.thing,
                number,
            ),
            step(f"The {w.thing} is {thing}. I still need its {w.measure}.", self.size, thing),
        ]
        thought = f"The {w.measure} is {w.size_of[thing]}. {DONE}"
        program = f"name = {self.thing.name}({number})\nprint(name, {self.size.name}(name))"
        answer, facts = self.size_sentence(thing), [w.size_of[thing]]
        return Plan("chain", question, steps, thought, answer, facts, program=program)

    def chain_to_city(self, thing: str = "") -> Plan:
        w, thing = self.w, thing or self.any_thing()
        person = w.person_of[thing]
        question = w.ask(
            f"Where does the {w.role} of {thing} live?",
            f"Which city is {thing}'s {w.role} in?",
            f"I want to visit whoever is {w.role} for {thing}. Where do I go?",
        )
        steps = [
            step(
                f"I need the city of {thing}'s {w.role}. For that I first need the {w.role}.",
                self.person,
                thing,
            ),
            step(f"The {w.role} is {person}. I still need the city.", self.city, person),
        ]
        thought = f"The city is {w.city_of[person]}. {DONE}"
        program = f"who = {self.person.name}({thing!r})\nprint(who, {self.city.name}(who))"
        answer, facts = self.city_sentence(person), [w.city_of[person]]
        return Plan("chain", question, steps, thought, answer, facts, program=program)

    def chain_of_three(self) -> Plan:
        w, (number, thing) = self.w, self.any_reference()
        plan = self.chain_to_city(thing)
        plan.question = w.ask(
            f"Where does the {w.role} behind {w.reference} {number} live?",
            f"For {w.reference} {number}, find the home city of the {w.thing}'s {w.role}.",
        )
        thought = f"I need the {w.role}'s city. For that I first need the {w.thing} of {number}."
        plan.steps[
            0
        ].thought = f"The {w.thing} is {thing}. I still need its {w.role}, and the city."
        plan.steps.insert(0, step(thought, self.thing, number))
        plan.program = plan.program.replace(repr(thing), f"{self.thing.name}({number})")
        return plan

    def sizes(self, things: list[str], thought: str) -> list[Step]:
        steps = [step(thought, self.size, things[0])]
        for place, done in enumerate(things[:-1], 1):
            thought = f"{done} has {self.w.size_of[done]}. I still need {listed(things[place:])}."
            steps.append(step(thought, self.size, things[place], together=True))
        return steps

    def several(self) -> Plan:
        w = self.w
        things = w.some(w.pick(2, 2, 3))
        question = w.ask(
            f"Get me the {w.measure} for {listed(things)}.",
            f"{listed(things)}: how many {w.unit} each?",
        )
        steps = self.sizes(things, f"I need the {w.measure} of {listed(things)}.")
        answer = listed([f"{name} has {w.size_of[name]} {w.unit}" for name in things]) + "."
        facts = [w.size_of[name] for name in things]
        thought = f"{things[-1]} has {facts[-1]}. {DONE}"
        return Plan("several calls", question, steps, thought, answer, facts)

    def two_questions(self) -> Plan:
        w, thing, other = self.w, self.any_thing(), self.w.pick(*self.w.things)
        person, size = w.person_of[thing], w.size_of[other]
        question = w.ask(f"Who is {w.role} for {thing}? Also, I need the {w.measure} of {other}.")
        second = f"the {w.measure} of {other}"
        steps = [
            step(f"I need the {w.role} of {thing}, and {second}.", self.person, thing),
            step(f"It is {person}. I still need {second}.", self.size, other, together=True),
        ]
        answer = f"{person} is the {w.role} for {thing}. {self.size_sentence(other)}"
        thought = f"The {w.measure} is {size}. {DONE}"
        return Plan("several calls", question, steps, thought, answer, [person, size])

    def over_a_list(self) -> Plan:
        w, group = self.w, self.w.pick(*self.w.groups)
        things = self.members(**{w.grouping: group})
        least, middle, most = sorted(things, key=w.size_of.__getitem__)
        limit = w.size_of[least]
        question, chosen, ending, code = w.pick(
            (
                f"Which {group} {w.thing} has the greatest {w.measure}?",
                [most],
                "has the most",
                "max(found, key=lambda name: found[name])",
            ),
            (
                f"Of the {group} {w.thing}s, which has the fewest {w.unit}?",
                [least],
                "has the fewest",
                "min(found, key=lambda name: found[name])",
            ),
            (
                f"Name every {group} {w.thing} above {limit} {w.unit}.",
                [middle, most],
                "are above that",
                f"[name for name in found if found[name] > {limit}]",
            ),
        )
        steps = [
            step(
                f"I need to compare the {group} {w.thing}s. For that I first need their names.",
                self.members,
                group,
            ),
            *self.sizes(things, f"There are three. I still need the {w.measure} of each."),
        ]
        program = (
            f"found = {{name: {self.size.name}(name) for name in {self.members.name}({group!r})}}\n"
            f"print({code})"
        )
        order = ", ".join(f"{name} {w.size_of[name]}" for name in (least, middle, most))
        thought = f"In order, they are {order}. {DONE}"
        answer = f"{listed(chosen)} {ending}."
        return Plan("list", w.ask(question), steps, thought, answer, chosen, program=program)

    def condition(self) -> Plan:
        w, thing = self.w, self.any_thing()
        size, person = w.size_of[thing], w.person_of[thing]
        limit = size + w.pick(-1, 1) * w.random.randint(5, 35)
        question = w.ask(
            f"If {thing} is over {limit} {w.unit}, tell me its {w.role}. If not, say so.",
            f"Is {thing} above {limit} {w.unit}? Only if so, I also want its {w.role}.",
        )
        steps = [self.ask_size(thing)]
        program = (
            f"size = {self.size.name}({thing!r})\nprint(size)\n"
            f"if size > {limit}:\n    print({self.person.name}({thing!r}))"
        )
        if size < limit:
            thought = f"{size} is not over {limit}, so the {w.role} is not wanted. {DONE}"
            answer = f"{thing} has {size} {w.unit}, which is not over {limit}."
            return Plan("condition", question, steps, thought, answer, [size], program=program)
        steps.append(
            step(f"{size} is over {limit}. I still need the {w.role}.", self.person, thing)
        )
        answer = f"It is over, at {size} {w.unit}, and its {w.role} is {person}."
        thought = f"The {w.role} is {person}. {DONE}"
        return Plan("condition", question, steps, thought, answer, [person], program=program)

    def arithmetic(self) -> Plan:
        w = self.w
        small, big = sorted(w.some(2), key=w.size_of.__getitem__)
        a, b, times = w.size_of[big], w.size_of[small], w.random.randint(3, 19)
        question, things, sign, b, result = w.pick(
            (f"How many {w.unit} do {big} and {small} make together?", [big, small], "+", b, a + b),
            (f"By how many {w.unit} does {big} beat {small}?", [big, small], "-", b, a - b),
            (
                f"What would {times} times the {w.measure} of {big} be?",
                [big],
                "*",
                times,
                a * times,
            ),
        )
        first = f"I need to do a sum. For that I first need the {w.measure} of {listed(things)}."
        last = f"{things[-1]} has {w.size_of[things[-1]]}. I still need to do the sum."
        steps = [*self.sizes(things, first), step(last, self.calculate, a, sign, b)]
        second = times if sign == "*" else f"{self.size.name}({small!r})"
        program = f"print({self.size.name}({big!r}) {sign} {second})"
        answer = w.pick(f"That comes to {result} {w.unit}.", f"{result} {w.unit}.")
        thought = f"The result is {result}. {DONE}"
        return Plan("chain", w.ask(question), steps, thought, answer, [result], program=program)

    def skipped_link(self) -> Plan:
        w, thing = self.w, self.any_thing()
        plan = self.chain_to_city(thing)
        plan.kind, plan.program = "recovery", ""
        plan.steps[
            0
        ].thought = f"{thing} is the {w.thing}, not a person. I still need its {w.role}."
        plan.steps.insert(0, step("I need the city.", self.city, thing, fails=True, mistake=True))
        return plan

    def timeout(self) -> Plan:
        w, thing, person = self.w, self.slow_thing, self.w.person_of[self.slow_thing]
        steps = [
            self.ask_person(thing, fails=True),
            step("It only timed out. I still need it, so I try once more.", self.person, thing),
        ]
        question = w.ask(f"Who's the {w.role} on {thing}?", f"Find me {thing}'s {w.role}.")
        thought = f"The {w.role} is {person}. {DONE}"
        answer = w.pick(f"That is {person}.", f"{thing}'s {w.role} is {person}.")
        return Plan("recovery", question, steps, thought, answer, [person])

    def not_there(self) -> Plan:
        w = self.w
        question = w.ask(
            f"Look up the {w.measure} of {w.unknown}.", f"{w.unknown}: how many {w.unit}?"
        )
        steps = [step(f"I need the {w.measure} of {w.unknown}.", self.size, w.unknown, fails=True)]
        thought = f"There is no {w.thing} of that name. No other call can help."
        answer = w.pick(
            f"I could not find {w.unknown}.", f"There is no {w.thing} called {w.unknown}."
        )
        return Plan("not found", question, steps, thought, answer, declines=True)

    def follow_up(self) -> Plan:
        w, thing = self.w, self.any_thing()
        person, size = w.person_of[thing], w.size_of[thing]
        steps = [self.ask_person(thing)]
        thought = f"The {w.role} is {person}. {DONE}"
        first = Plan("follow-up", f"Who is {thing}'s {w.role}?", steps, thought, f"It is {person}.")
        first.facts = [person]
        first.follow_up = w.pick(
            Plan(
                "follow-up",
                w.pick("And where do they live?", "Based where?"),
                [step(f"I need the city of {person}.", self.city, person)],
                f"The city is {w.city_of[person]}. {DONE}",
                self.city_sentence(person),
                [w.city_of[person]],
            ),
            Plan(
                "follow-up",
                w.pick(f"What about its {w.measure}?", f"And how many {w.unit} is it?"),
                [self.ask_size(thing)],
                f"The {w.measure} is {size}. {DONE}",
                self.size_sentence(thing),
                [size],
            ),
            Plan(
                "follow-up",
                "Sorry, who was that again?",
                [],
                f"I need the {w.role} of {thing}. I have that already.",
                f"{person}, the {w.role} of {thing}.",
                [person],
            ),
        )
        return first

    def scene(self, tools: list[Any], plans: list[Plan], **options: Any) -> Scene:
        self.w.random.shuffle(tools)
        return Scene(tools, plans, self.state, options)


def chains(w: World) -> Scene:
    s = LookUps(w)
    plans = [s.chain_of_two(), s.chain_to_city(), s.chain_of_three(), s.skipped_link()]
    plans += [s.one_call(), s.timeout(), s.not_there(), s.follow_up(), s.two_questions()]
    plans += [s.several()]
    plans += [common_knowledge(w), no_tool_fits(w)]
    return s.scene([s.size, s.person, s.city, s.thing], plans)


def lists(w: World) -> Scene:
    s = LookUps(w)
    plans = [s.over_a_list(), s.condition(), s.arithmetic(), s.several(), s.not_there()]
    plans += [common_knowledge(w), no_tool_fits(w)]
    return s.scene([s.size, s.person, s.members, s.calculate], plans)


def typed(w: World) -> Scene:
    """The answer is JSON, and a field that no tool gave is null."""
    s, measure = LookUps(w), identifier(w.measure)
    fields: Any = {w.thing: (str, ...), measure: (int | None, ...), w.role: (str | None, ...)}
    plans = []
    for number, thing in list(w.thing_of.items())[:3]:
        size, person = w.size_of[thing], w.person_of[thing]
        steps = [
            step(f"I need the {w.measure} and the {w.role} of {thing}.", s.size, thing),
            step(f"It is {size}. I still need the {w.role}.", s.person, thing, together=True),
        ]
        question = w.ask(f"Fill in the record for {thing}.", f"Tell me about {thing}.")
        if w.pick(True, False):
            question = w.ask(f"Describe the {w.thing} of {w.reference} {number}.")
            steps[0].thought = f"It is {thing}. I still need its {w.measure} and its {w.role}."
            steps.insert(0, step(f"I need the {w.thing} of {number}.", s.thing, number))
        answer = json.dumps(dict(zip(fields, [thing, size, person], strict=True)))
        plans.append(Plan("typed answer", question, steps, f"It is {person}. {DONE}", answer))
    missing = s.not_there()
    answer = json.dumps(dict.fromkeys(fields) | {w.thing: w.unknown})
    plans.append(
        Plan("typed answer", missing.question, missing.steps, missing.last_thought, answer)
    )
    return s.scene([s.size, s.person, s.thing], plans, output=create_model("Record", **fields))
