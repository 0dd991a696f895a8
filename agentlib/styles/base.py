"""What all styles share. To write your own, subclass Style, give it a prompt and write `read`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from agentlib.errors import ParseError
from agentlib.events import Asked, Observed, Parsed, Purpose, Started
from agentlib.messages import Call, Message, Reply, Request, with_ids
from agentlib.parsers.arguments import unfence
from agentlib.parsers.native import json_call
from agentlib.parsers.react import visible
from agentlib.plumbing.text import safe
from agentlib.runtime.jobs import Task
from agentlib.runtime.journal import Journal
from agentlib.runtime.limits import Stop
from agentlib.styles.compaction import compact
from agentlib.styles.output import Output, json_in
from agentlib.templates import change_templates, fill, load_templates
from agentlib.tools import Tool
from agentlib.tools.conversion import keep_spelling
from agentlib.tools.schemas import describe

NO_REPLY = "(no reply)"  # Stands for an empty turn, which providers reject.
HELD_BACK = 30  # A draft's last characters, which may turn out to start a heading.
MAY_CALL = ("act", "revise")  # The requests to which the model may reply with a call.


class Style:
    """Words each request and reads each reply. It keeps nothing from one step to the next."""

    name: ClassVar[str] = "text"
    defaults: ClassVar[str] = "text"  # The YAML file beside this one that holds its templates.
    prompts: ClassVar[Mapping[str, Any]] = {}  # A subclass's changes to those.

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__)

    def __init__(
        self,
        tools: dict[str, Tool],
        instructions: str = "",
        prompts: Mapping[str, Any] | str | Path | None = None,
        max_observation: int = 8000,
        output: Output | None = None,
    ) -> None:
        own = load_templates(self.defaults, self.prompts)
        self.templates = safe(change_templates(own, prompts, self.name))
        self.tools, self.instructions = tools, instructions
        self.max_observation, self.output = max_observation, output

    # What the loop calls.

    def take_turn(self, step: int, messages: list[Message], journal: Journal) -> Task[Parsed]:
        """One step's requests. Usually there is one, but a reading can call for another."""
        yield from compact(self, step, messages, journal)
        purpose, template = self.first_request(step)
        if journal.limits.repeats:
            self.add_prompt(messages, "repeat", journal.start, step)
        elif journal.limits.failed and not journal.limits.denied:
            self.add_prompt(messages, "failed", journal.start, step)
        self.add_prompt(messages, template, journal.start, step)
        turn = yield from journal.ask(step, purpose, messages, self)
        while turn.then:
            problem = (yield from journal.reject(turn.problem)).text if turn.problem else ""
            tool = self.tools[turn.tool].signature if turn.tool in self.tools else turn.tool
            self.add_prompt(messages, turn.then, journal.start, step, problem=problem, tool=tool)
            turn = yield from journal.ask(step, turn.then, messages, self)
        return self._with_output(turn, journal)

    def report(self, results: Sequence[Observed], start: Started) -> list[Message]:
        """The messages that carry a step's results back to the model."""
        messages = []
        for each in results:
            text, step = self.clip(each.text), each.step + 1
            if each.call:
                messages.append(self.result_message(each.call, text, each.error, start, step))
            else:
                messages.append(
                    Message("user", self.render("unreadable", start, step, problem=text))
                )
        return messages

    def wrap_up(self, messages: list[Message], journal: Journal) -> Task[Parsed]:
        """One last request, for the best answer so far."""
        step, results = journal.step + 1, journal.limits.last_results() or "(none)"
        yield from compact(self, step, messages, journal)
        self.add_prompt(messages, "wrap_up", journal.start, step, results=results)
        turn = yield from journal.ask(step, "wrap-up", messages, self)
        return self._with_output(turn, journal)

    # What a style changes.

    def read(self, reply: Reply, asked: Asked) -> Parsed:
        """Return `Parsed(calls=...)` or `Parsed(answer=...)`, or raise a ParseError."""
        raise NotImplementedError

    def opening(self, start: Started, history: Sequence[Message]) -> Request:
        """What comes before the question: the system prompt, and what is remembered."""
        past = [
            Message("user", self.render("observation", start, 1, observation=self.clip(m.content)))
            if m.role == "tool"
            else Message(m.role, str(m.calls[0]) if m.calls else m.content)
            for m in history
        ]
        return Request((*self.system(start), *past))

    def first_request(self, step: int) -> tuple[Purpose, str]:
        """What a step's first request is for, and the template that asks for it."""
        return "act", "question" if step == 1 else "next"

    def result_message(
        self, call: Call, text: str, error: bool, start: Started, step: int
    ) -> Message:
        return Message("user", self.render("observation", start, step, observation=text))

    def stop_rule(self) -> Callable[[str], bool] | None:
        """A test of whether the text so far is a whole turn, so that the model can be stopped."""
        return None

    def describe_tools(self) -> str:
        """What stands for {tools} in a template."""
        return "\n".join(describe(each.schema) for each in self.tools.values())

    def new_journal(self, *parts: Any) -> Journal:
        """The journal of one run. The code style has its own kind, which can run a program."""
        return Journal(*parts)

    def certain_text(self, draft: str, asked: Asked) -> str:
        """As much of an unfinished reply as is certain to be the start of the answer."""
        return ""

    # What the journal calls.

    def request(self, start: Started, messages: list[Message], purpose: Purpose) -> Request:
        tools = start.opening.tools
        schema = self.output.schema if self.output and purpose in ("output", "wrap-up") else None
        return Request(tuple(messages), tools, purpose in MAY_CALL or not tools, schema)

    def parse(self, reply: Reply, asked: Asked, observations: list[Observed]) -> Parsed:
        """`read`, with what holds in every style: refusals, cut replies, ids and typed answers."""
        if reply.stop == "refusal":
            raise Stop("refused", f"The model refused. {reply.text}".strip())
        try:
            parsed = self._bare_json(reply, asked) or self.read(reply, asked)
        except ParseError as error:
            parsed = Parsed(problem=str(error) or "Your reply could not be read.")
        if reply.stop == "length" and not parsed.cut:  # With `cut`, only the surplus was cut short.
            why = (
                "The reply hit the model's token limit, so no call in it was run. Raise max_tokens."
            )
            raise Stop("truncated", why, parsed.answer)
        if self.output and parsed.answer is not None:
            parsed = self.output.check(parsed, observations)
        if asked.purpose == "wrap-up":
            parsed = replace(parsed, calls=(), then=None)
        said, calls = parsed.said, with_ids(parsed.calls, asked.step)
        if not (said.content or said.calls):
            said = Message("assistant", reply.text.strip() or NO_REPLY)
        elif said.calls and calls and said.calls != calls:
            said = replace(said, calls=calls, bound={})
        return replace(parsed, step=asked.step, said=said, calls=tuple(map(self._spelt, calls)))

    def answer_so_far(self, draft: str, asked: Asked) -> str:
        if self.output:  # A typed answer may yet be refused.
            return ""
        return self.certain_text(draft[:-HELD_BACK].rpartition(" ")[0], asked)

    # Wording.

    def system(self, start: Started) -> list[Message]:
        parts = [self.render("system", start), self.render("typed", start) if self.output else ""]
        return [Message("system", "\n".join(filter(None, parts)))] if any(parts) else []

    def add_prompt(
        self, messages: list[Message], name: str, start: Started, step: int, **values: str
    ) -> None:
        """Add a template to the conversation, in one turn with any user message before it."""
        if text := self.render(name, start, step, **values):
            if messages and messages[-1].role == "user":
                text = "\n".join(filter(None, [messages.pop().content, text]))
            messages.append(Message("user", text))

    def render(self, name: str, start: Started, step: int = 0, **values: str) -> str:
        """The template of that name, filled in."""
        return self.fill(self.templates[name], start, step, **values)

    def fill(self, template: str, start: Started, step: int = 0, **values: str) -> str:
        if "{tools}" in template:
            values["tools"] = self.describe_tools() or "(none)"
        if "{instructions}" in template:
            values["instructions"] = safe(self.instructions)
        return fill(
            template,
            question=start.question,
            today=start.today,
            step=min(step, start.max_steps),
            max_steps=start.max_steps,
            tool_names=", ".join(self.tools),
            form=self.output.description if self.output else "",
            **values,
        )

    def clip(self, text: str) -> str:
        if len(text) <= self.max_observation:
            return text
        note = f"[Cut: this is the first {self.max_observation:,} of {len(text):,} characters.]"
        return f"{text[: self.max_observation]}\n{note}"

    def _bare_json(self, reply: Reply, asked: Asked) -> Parsed | None:
        """A reply that is nothing but the typed answer needs no heading, in any style."""
        if not self.output or reply.calls or asked.purpose in ("reason", "arguments"):
            return None
        text = unfence(visible(reply.text))
        if json_in(text) != text or json_call(text, self.tools):
            return None
        return Parsed(said=reply.message, answer=text)

    def _spelt(self, call: Call) -> Call:
        if call.name not in self.tools or isinstance(call.args, str):
            return call
        return replace(call, args=keep_spelling(call.args, self.tools[call.name].parameters))

    def _with_output(self, turn: Parsed, journal: Journal) -> Parsed:
        """A saved run holds only the text of its answer, so the object is made again."""
        if self.output and turn.answer is not None and turn.output is None:
            checked = self.output.check(turn, journal.observations)
            if checked.problem:
                raise Stop("invalid_output", checked.problem)
            return checked
        return turn
