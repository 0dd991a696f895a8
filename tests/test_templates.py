import pytest

from agentlib import Agent, AgentError
from agentlib.models import Scripted
from agentlib.styles import STYLES
from agentlib.templates import fill, load_templates


@pytest.mark.parametrize("style", STYLES)
def test_the_defaults_pass_their_own_checks(style):
    assert load_templates(style, load_templates(style)) == load_templates(style)


def test_a_yaml_file_replaces_some_templates(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text('system: |\n  Réponds {"in": "JSON"} le {today}.\n', encoding="utf-8-sig")
    model = Scripted(["ok"])
    run = Agent(model, style="native", prompts=path).run("Hi")
    assert (
        model.requests[0].messages[0].content == f'Réponds {{"in": "JSON"}} le {run.start.today}.'
    )


def test_values_are_never_filled_in_themselves():
    assert fill("{a}\n{b}\n{c}", a="{c}", b="", c="\\1") == "{c}\n\\1"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("question: Go on", "question template is missing the placeholder {question}"),
        ("system: It is {tody}", "system template has the unknown placeholder {tody}"),
        ("sytem: Hello", "no template called sytem"),
        ("question: {question}", "must be text"),
        ("examples: [one]", "list of turns"),
        ("system: [", "not valid YAML"),
        ("- a list", "name: value"),
    ],
)
def test_a_fault_is_named_on_loading(tmp_path, text, says):
    (path := tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(AgentError, match=says):
        load_templates("react", path)
