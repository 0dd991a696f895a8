"""Your own code, called as things happen. Pass a hook to Agent by name, or override it."""

from collections.abc import Callable
from typing import Any

from agentlib.errors import ParseError, ToolError, Unrecorded
from agentlib.events import AnswerChunk, Asked, Called, Observed, Replied, Stopped, code_of
from agentlib.messages import Reply, Request


class Hooks:
    """Hooks watch a run and cannot change it. One that raises ends the run with its error."""

    callbacks: dict[str, Callable[..., Any]]

    def on_before_llm_call(self, run_id: str, request: Request) -> None: ...
    def on_after_llm_call(self, run_id: str, reply: Reply) -> None: ...
    def on_before_tool_call(self, run_id: str, tool: str, args: Any) -> None: ...
    def on_after_tool_call(self, run_id: str, tool: str, args: Any, result: Any) -> None: ...
    def on_tool_reasoning(self, run_id: str, tool: str, reasoning: str) -> None: ...
    def on_answer_chunk(self, run_id: str, chunk: str, index: int) -> None: ...
    def on_answer(self, run_id: str, answer: str) -> None: ...
    def on_error(self, run_id: str, error: Exception) -> None: ...

    def has_hook(self, name: str) -> bool:
        return name in self.callbacks or getattr(type(self), name) is not getattr(Hooks, name)

    def call_hook(self, name: str, run_id: str, *details: Any) -> None:
        getattr(self, name)(run_id, *details)
        if name in self.callbacks:
            self.callbacks[name](run_id, *details)

    def call_hooks(self, run_id: str, event: object) -> None:
        """Call the hooks that an event stands for."""
        match event:
            case Asked():
                self.call_hook("on_before_llm_call", run_id, event.request)
            case Replied():
                self.call_hook("on_after_llm_call", run_id, event.reply)
            case Called(call=call):
                if event.reasoning:
                    self.call_hook("on_tool_reasoning", run_id, call.name, event.reasoning)
                self.call_hook("on_before_tool_call", run_id, call.name, call.args)
            case Observed(call=None):
                self.call_hook("on_error", run_id, ParseError(event.text))
            case Observed() if code_of(event.call) is not None:  # A program is not a tool.
                if event.error:
                    self.call_hook("on_error", run_id, ToolError(event.text))
            case Observed(call=made) if made:
                if isinstance(event.value, ToolError):
                    self.call_hook("on_error", run_id, event.value.__cause__ or event.value)
                self.call_hook("on_after_tool_call", run_id, made.name, made.args, event.value)
            case AnswerChunk():
                self.call_hook("on_answer_chunk", run_id, event.text, event.index)
            case Stopped(reason="unrecorded"):
                self.call_hook("on_error", run_id, Unrecorded(event.why))
            case Stopped(answer=str(answer)):
                self.call_hook("on_answer", run_id, answer)


NAMES = [name for name in vars(Hooks) if name.startswith("on_")]
