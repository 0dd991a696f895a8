"""Each library's agent, with its default prompts. A solver takes a task and returns an answer."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from agentlib import Agent, ToolError
from agentlib.events import Parsed
from agentlib.tools import Tool, as_text
from benchmarks.tasks.problem import Problem

STYLES = ["react", "native", "code", "two-phase"]
PEERS = ["pydantic-ai", "smolagents"]
ALONE = "model alone"  # No agent, no system prompt and no tools.
TIMEOUT = 900  # Seconds.


def agentlib(
    style: str, prompts: Path | None, save: Path, model: Any, problem: Problem, tools: list[Tool]
) -> str:
    limits: Any = {"max_steps": problem.max_steps, "clock": date(2026, 10, 1)}
    run = Agent(model, tools, style, prompts=prompts, **limits).run(problem.question)
    run.save(save)
    # Only the model's own answer counts, and never the text that agentlib falls back on.
    written = [event.answer for event in run.events if isinstance(event, Parsed)]
    return (run.answer or "") if run.answer in written and run.stop_reason != "truncated" else ""


def alone(model: Any, problem: Problem, tools: list[Tool]) -> str:
    return str(model(problem.question).text)


def pydantic_ai(model: Any, problem: Problem, tools: list[Tool]) -> str:
    import pydantic_ai
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    url, key, extra_body = model.endpoint()
    settings = {"temperature": 0, "max_tokens": problem.max_tokens, "timeout": TIMEOUT}
    agent = pydantic_ai.Agent(
        OpenAIChatModel("local", provider=OpenAIProvider(base_url=url, api_key=key)),
        tools=[
            pydantic_ai.Tool.from_schema(
                plain(each), each.name, each.description, each.parameters, sequential=True
            )
            for each in tools
        ],
        model_settings=settings | {"extra_body": extra_body},
    )
    # One more than the steps, since the other libraries then ask for a last answer.
    limits = pydantic_ai.UsageLimits(request_limit=problem.max_steps + 1)
    return str(agent.run_sync(problem.question, usage_limits=limits).output)


def smolagents(model: Any, problem: Problem, tools: list[Tool]) -> str:
    import smolagents

    def adapt(tool: Tool) -> Any:
        required = tool.parameters.get("required", [])

        class Adapted(smolagents.Tool):
            name, description, output_type = tool.name, tool.description, "any"
            skip_forward_signature_validation = True
            forward = staticmethod(plain(tool))
            inputs = {
                name: {"type": "any", "description": name, "nullable": name not in required} | form
                for name, form in tool.parameters["properties"].items()
            }

        return Adapted()

    url, key, extra_body = model.endpoint()
    settings = {"temperature": 0, "max_tokens": problem.max_tokens, "extra_body": extra_body}
    agent = smolagents.ToolCallingAgent(
        [adapt(each) for each in tools],
        smolagents.OpenAIModel("local", url, key, client_kwargs={"timeout": TIMEOUT}, **settings),
        max_steps=problem.max_steps,
        max_tool_threads=1,
        verbosity_level=smolagents.LogLevel.OFF,
    )
    return str(agent.run(problem.question))


def plain(tool: Tool) -> Callable[..., str]:
    """The tool as a function whose error goes back to the model as text, as it does in agentlib."""

    def call(**args: Any) -> str:
        try:
            return as_text(tool.run(args))
        except ToolError as error:
            return str(error)

    return call


def solver(name: str, prompts: Path | None, save: Path) -> Callable[..., str]:
    others = {ALONE: alone, "pydantic-ai": pydantic_ai, "smolagents": smolagents}
    return others.get(name) or partial(agentlib, name, prompts, save)
