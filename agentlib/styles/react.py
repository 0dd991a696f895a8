"""ReAct: everything is plain text. The prompt lists the tools, and we parse what comes back."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from agentlib.errors import ParseError
from agentlib.events import Asked, Parsed, Purpose, Started
from agentlib.messages import Call, Message, Reply, Request
from agentlib.parsers import Action, Final, asks_for_tool, parse_react
from agentlib.parsers.react import turn_is_over
from agentlib.parsers.text import visible
from agentlib.parsers.turns import HEADING
from agentlib.runtime.journal import Journal
from agentlib.styles.base import MAY_CALL, NO_REPLY, Style

NESTED = "A call cannot go inside another. Take this one first, and then use its result: ACTION: "


class ReAct(Style):
    name = defaults = "react"

    def opening(self, start: Started, history: Sequence[Message]) -> Request:
        turns = self.system(start)
        for i, text in enumerate(self.templates["examples"]):
            turns.append(Message("assistant" if i % 2 else "user", self.fill(text, start)))
        for past in history:
            if past.role == "user":
                text = self.render("question", replace(start, question=past.content), 1)
            elif past.role == "tool":
                text = f"OBSERVATION: {self.clip(past.content)}"
            elif past.calls:  # With no thoughts in its past turns, a model stops writing them.
                text = f"THOUGHT: I need {past.calls[0].name}.\nACTION: {past.calls[0]}"
            else:
                text = f"THOUGHT: That answers the question.\nFINAL ANSWER: {past.content}"
            turns.append(Message("assistant" if past.role == "assistant" else "user", text))
        return Request(tuple(turns))

    def ask(self, step: int, purpose: Purpose, messages: list[Message], journal: Journal) -> Parsed:
        """If the reply names a tool with no arguments, or says only FINAL, ask for the rest."""
        turn = super().ask(step, purpose, messages, journal)
        if turn.then == "arguments":
            tool = self.tools[turn.tool].signature if turn.tool in self.tools else turn.tool
            return self.ask_again(turn, messages, journal, tool=tool)
        if turn.then == "answer":
            return self.ask_again(turn, messages, journal)
        return turn

    def read(self, reply: Reply, asked: Asked) -> Parsed:
        written = visible(reply.text)
        try:
            text = written if asked.purpose in MAY_CALL else self._with_headings(written, asked)
            found = parse_react(text, self.tools)
        except ParseError as error:
            from agentlib.parsers.lenient.replies import before_observation

            kept, cut = before_observation(written)
            message = Message("assistant", self.clip(kept) or NO_REPLY)
            return Parsed(message=message, problem=str(error), cut=cut)

        message = reply.message
        if found.cut or reply.calls:  # Only the model's own turn stays in the conversation.
            message = Message("assistant", found.text if text == written else self.clip(written))
        message = replace(message, content=message.content.strip())
        parsed = Parsed(message=message, thought=found.thought, cut=found.cut)
        if isinstance(found, Action):
            missing = self.tools[found.tool].parameters.get("required") and not found.args
            if missing and asked.purpose in MAY_CALL:
                return replace(parsed, then="arguments", tool=found.tool)
            if problem := self._nested(found.args, asked):
                return replace(parsed, problem=problem)
            return replace(parsed, calls=(Call.read(found.tool, found.args),))
        if found.answer is None and asked.purpose in MAY_CALL:
            return replace(parsed, then="answer")
        if not found.answer or asks_for_tool(found.answer, self.tools.values()):
            return replace(parsed, problem="That is not an answer. Give one, or take an ACTION.")
        return replace(parsed, answer=found.answer)

    def stop_rule(self) -> Callable[[str], bool]:
        return lambda draft: turn_is_over(draft, self.tools.values())

    def certain_text(self, draft: str, asked: Asked) -> str:
        try:
            found = parse_react(draft, self.tools)
        except ParseError:
            return ""
        if not (isinstance(found, Final) and found.answer and found.text.endswith(found.answer)):
            return ""
        answer = HEADING.split(found.answer, maxsplit=1)[0].rstrip()  # It may start a new turn.
        return "" if asks_for_tool(answer, self.tools.values()) else answer

    def _nested(self, args: dict[str, Any], asked: Asked) -> str:
        """In mail(to=address("Bo")), the inner call would reach the tool as mere text."""
        names = "|".join(map(re.escape, self.tools))
        for value in map(str, args.values()):
            inner = re.search(rf"\b(?:{names})\([^()]*\)", value)
            if inner and re.fullmatch(rf"(?:{names})\(.*\)", value):
                problem = NESTED + inner[0]
                # A model that has been told once, and writes it again, may really mean the text.
                return "" if problem in asked.request.messages[-1].content else problem
        return ""

    def _with_headings(self, text: str, asked: Asked) -> str:
        """Asked for only the arguments or only the answer, a model often leaves out the heading."""
        headings = [found[1].lower() for found in HEADING.finditer(text)]
        if asked.purpose in ("answer", "output", "wrap-up") and not headings:
            return f"FINAL ANSWER: {text}"
        if asked.purpose != "arguments" or any("input" not in each for each in headings):
            return text
        named = parse_react(asked.request.messages[-2].content, self.tools)  # Its last turn.
        if isinstance(named, Final) or asks_for_tool(text, self.tools.values()):
            return text
        return f"ACTION: {named.tool}\nACTION INPUT: {text}"
