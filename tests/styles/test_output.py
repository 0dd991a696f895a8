import itertools
import json
from datetime import date
from typing import Literal

import pytest
from pydantic import BaseModel, Field, RootModel, ValidationInfo, field_validator

from agentlib import Agent, Call, Memory, Run, tool
from agentlib.events import AnswerChunk
from agentlib.models import Scripted
from agentlib.models.transcript import transcript

STYLES = ["react", "native", "two-phase"]


@tool
def price(item: str) -> int:
    return 7


class Quote(BaseModel):
    pounds: int = Field(description="The price.")

    @field_validator("pounds")
    @classmethod
    def was_looked_up(cls, pounds, info: ValidationInfo):
        if str(pounds) not in [seen.text for seen in info.context["observations"]]:
            raise ValueError("no tool gave that price")
        return pounds


GOOD, MADE_UP, LOOK = '{"pounds": 7}', '{"pounds": 8}', Call("price", {"item": "tea"})


def turn(style, reply):
    if style == "react":
        return [f"ACTION: {reply}" if isinstance(reply, Call) else f"FINAL ANSWER: {reply}"]
    return ["A plan.", reply] if style == "two-phase" else [reply]


def agent(style, replies, **options):
    return Agent(Scripted(replies), [price], style, output=Quote, **options)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("answer", [GOOD, f"Here it is:\n```json\n{GOOD}\n```"])
def test_the_answer_is_an_object(style, answer):
    quoter = agent(style, turn(style, LOOK) + turn(style, answer))
    run = quoter.run("How much?")
    assert (run.stop_reason, run.output.pounds, run.answer) == ("answered", 7, GOOD)
    assert "{pounds: int}\n- pounds: The price." in transcript(quoter.model.requests[0])


@pytest.mark.parametrize("style", STYLES)
def test_keys_may_be_unquoted_as_the_prompt_shows_them(style):
    run = agent(style, turn(style, LOOK) + turn(style, "{pounds: 7}")).run("How much?")
    assert (run.output.pounds, run.answer) == (7, GOOD)


def test_quoting_keys_leaves_the_text_of_a_value_alone():
    text = 'a, b: "c" {d: 1}'
    form = RootModel[dict]
    run, _ = answers(
        form, "{pounds: int}", f"{{note: {json.dumps(text)},\n  inner: {{n: [1, 2]}}}}"
    )
    assert run.output.root == {"note": text, "inner": {"n": [1, 2]}}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("bad", "says"), [("Seven.", "not JSON"), ("{}", "pounds is missing")])
def test_the_wrong_shape_is_asked_for_again_with_the_schema(style, bad, says):
    quoter = agent(style, [*turn(style, LOOK), *turn(style, bad), GOOD])
    assert quoter.run("How much?").output.pounds == 7
    last = quoter.model.requests[-1]
    assert says in last.messages[-1].content
    assert last.schema["required"] == ["pounds"]
    assert not (last.tools and last.may_call)


@pytest.mark.parametrize("style", STYLES)
def test_after_a_validator_refuses_the_model_may_fetch_what_it_lacked(style):
    quoter = agent(style, [*turn(style, GOOD), turn(style, LOOK)[-1], *turn(style, GOOD)])
    run = quoter.run("How much?")
    assert run.output.pounds == 7
    assert "no tool gave that price" in run.steps[0].observations[0].text
    assert run.steps[0].exchanges[-1].asked.request.may_call


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("retries", [0, 2])
def test_the_tries_are_bounded_and_the_run_says_why(style, retries):
    memory = Memory()
    quoter = agent(style, itertools.repeat(MADE_UP), output_retries=retries, memory=memory)
    chunks = [e for e in quoter.events("How much?", stream=True) if isinstance(e, AnswerChunk)]
    run = quoter.last_run
    assert (run.stop_reason, run.output, run.answer, chunks) == ("invalid_output", None, None, [])
    assert "no tool gave that price" in run.why
    assert len(quoter.model.requests) == 1 + retries + (style == "two-phase")
    assert memory.messages()[-1].content == "(no answer)"


@pytest.mark.parametrize(("last", "pounds"), [(GOOD, 7), (MADE_UP, None)])
def test_the_best_attempt_at_the_cap_is_checked_too(last, pounds):
    run = agent("native", [LOOK, last], max_steps=1).run("How much?")
    assert (run.stop_reason, run.output and run.output.pounds) == ("max_steps", pounds)


def test_a_saved_run_gets_its_object_back_by_resuming(tmp_path):
    agent("native", [LOOK, "Seven.", GOOD]).run("How much?").save(tmp_path / "run.json")
    loaded = Run.load(tmp_path / "run.json")
    assert (loaded.answer, loaded.output) == (GOOD, None)
    assert agent("native", []).resume(loaded).output.pounds == 7


def test_json_that_calls_a_tool_is_not_taken_for_the_answer():
    class Anything(BaseModel):
        name: str

    call = '{"name": "price", "arguments": {"item": "tea"}}'
    model = Scripted([call, '{"name": "Ada", "arguments": 1}'])
    assert Agent(model, [price], "native", output=Anything).run("?").output.name == "Ada"


class Line(BaseModel):
    item: str = ""
    due: date | None = None


class Cash(BaseModel):
    kind: Literal["cash"]


class Cheque(BaseModel):
    kind: Literal["cheque"]
    dated: date


class Bill(BaseModel):
    total: float | None = None
    file: str = ""
    lines: list[Line] = []
    period: tuple[date, date] | None = None
    paid: Cash | Cheque | None = None


def answers(form, *replies, style="native"):
    model = Scripted(list(replies))
    return Agent(model, style=style, output=form).run("?"), model.requests


@pytest.mark.parametrize(
    ("bad", "says"),
    [
        ('{"bill": {"total": 5}}', "there is no field bill"),
        ('{"totl": 5}', "there is no field totl"),
        ('{"lines": [{"line": {"item": "tea"}}]}', "there is no field lines.0.line"),
        ('{"lines": [{"due": 0}]}', "lines must be"),
        ('{"lines": [{"due": "86400"}]}', "lines must be"),
        ('{"period": [0, 86400]}', "period must be"),
        ('{"paid": {"kind": "cheque", "dated": 0}}', "paid must be"),
        ('{"total": true}', "total must be"),
        ('{"total": NaN}', "total must be"),
        ('{"total": 1e999}', "total must be"),
        (r'{"file": "It is in C:\new"}', "backslashes"),
    ],
)
def test_an_answer_that_would_be_misread_is_sent_back(bad, says):
    run, requests = answers(Bill, bad, '{"total": 5}')
    assert run.output == Bill(total=5)
    assert says in requests[-1].messages[-1].content


def test_an_extra_key_is_harmless_beside_a_whole_answer_and_so_is_an_empty_one():
    assert answers(Line, '{"item": "tea", "due": null, "mood": 1}')[0].output == Line(item="tea")
    assert answers(Line, "{}")[0].output == Line()


@pytest.mark.parametrize("style", ["react", "native"])
@pytest.mark.parametrize("written", [r"C:\new\tax.csv", r"C:\\new\\tax.csv"])
def test_a_windows_path_is_kept(style, written):
    run, _ = answers(Bill, *turn(style, f'{{"file": "{written}"}}'), style=style)
    assert run.output.file == json.loads(run.answer)["file"] == r"C:\new\tax.csv"


@pytest.mark.parametrize("style", ["react", "native"])
@pytest.mark.parametrize("reply", ["{}", '{{"value": {}}}', "Here:\n```json\n{}\n```"])
@pytest.mark.parametrize("listed", ['[{"item": "tea"}]', "[]"])
def test_the_answer_can_be_a_list(style, reply, listed):
    run, requests = answers(RootModel[list[Line]], *turn(style, reply.format(listed)), style=style)
    assert (run.output.root, run.answer) == ([Line(**x) for x in json.loads(listed)], listed)
    assert "{value: list[{item: str" in transcript(requests[0])


@pytest.mark.parametrize(("kind", "value"), [(int, 7), (str, "see [1]")])
def test_the_answer_can_be_one_value_and_survives_being_saved(kind, value, tmp_path):
    run, _ = answers(RootModel[kind], json.dumps({"value": value}))
    run.save(tmp_path / "run.json")
    again = Agent(Scripted([]), style="native", output=RootModel[kind])
    assert run.output.root == again.resume(Run.load(tmp_path / "run.json")).output.root == value
