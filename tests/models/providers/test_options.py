"""thinking=, temperature= and extra_body=, and what comes back of a model's thinking."""

import pytest

from agentlib import Message, ModelError, get_model
from agentlib.errors import UsageError
from agentlib.messages import Request, Usage

ASK = Request((Message("user", "Hello"),))
HIGH = {"thinking_config": {"thinking_level": "high", "include_thoughts": True}}


def sent(provider, **options):
    provider.says("Hi")
    provider.model(**options)("Hello")
    return provider.bodies[-1]


@pytest.mark.parametrize(
    ("kind", "field", "on", "off"),
    [
        ("openai", "reasoning", {"effort": "medium", "summary": "auto"}, {"effort": "none"}),
        (
            "anthropic",
            "thinking",
            {"type": "adaptive", "display": "summarized"},
            {"type": "disabled"},
        ),
        ("compatible", "reasoning_effort", "medium", "none"),
        ("ollama", "reasoning_effort", "medium", "none"),
        ("gemini", "extra_body", {"google": HIGH}, None),
        ("gemini", "reasoning_effort", None, "none"),
    ],
)
def test_thinking_is_switched_in_each_apis_words(pretend, kind, field, on, off):
    found = [sent(pretend(kind), thinking=each).get(field) for each in (True, False, None)]
    assert found == [on, off, off if kind == "ollama" else None]


def test_a_self_hosted_servers_switch_is_merged_with_extra_body(pretend):
    extra = {"chat_template_kwargs": {"style": "terse"}}
    body = sent(pretend("compatible"), base_url="http://desk.test", thinking=True, extra_body=extra)
    assert body["chat_template_kwargs"] == {"enable_thinking": True, "style": "terse"}


def test_ollama_never_thinks_at_temperature_0_unasked(pretend):
    assert sent(pretend("ollama"))["temperature"] == 0
    assert sent(pretend("ollama"), thinking=True)["temperature"] == 0.6


def test_temperature_and_extra_body_are_sent_and_are_settings(provider):
    options = {"extra_body": {"seed": 1}, "temperature": 0.7}
    if provider.kind == "anthropic":
        with pytest.raises(UsageError, match="no temperature"):
            provider.model(**options)
        del options["temperature"]
    body = sent(provider, **options)
    assert (body["seed"], body.get("temperature")) == (1, options.get("temperature"))
    assert provider.model(**options).settings.items() >= options.items()


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("thinking", "yes"),
        ("temperature", "0.7"),
        ("temperature", -1),
        ("temperature", float("nan")),
        ("extra_body", "seed=1"),
        ("extra_body", {"seed": {1}}),
        ("max_retries", -1),
    ],
)
def test_a_bad_value_is_named(option, value):
    with pytest.raises(UsageError, match=f"{option} must be"):
        get_model("ollama", **{option: value})


@pytest.mark.parametrize(
    ("option", "written"),
    [
        ("temperature", "Unsupported parameter: 'temperature'."),
        ("thinking", '"tiny" does not support thinking'),
        ("thinking", "Thinking level MINIMAL is not supported for this model."),
    ],
)
def test_an_option_that_one_model_lacks_is_named(provider, option, written):
    provider.sends({"error": {"message": written}}, 400)
    with pytest.raises(ModelError, match=f"does not accept that setting of {option}="):
        provider.model()("Hello")


def test_thinking_and_its_counts_are_read(provider, send):
    whole, events = provider.forms("Hi")
    counts = {"cached_tokens": 5, "reasoning_tokens": 3, "thinking_tokens": 3}
    details = {f"{n}_tokens_details": counts for n in ("input", "output", "prompt", "completion")}
    whole["usage"] |= details
    if provider.kind == "openai":
        whole["output"][0]["summary"] = [{"type": "summary_text", "text": "Hm."}]
    elif provider.kind == "anthropic":
        events[-1]["usage"] |= details
    else:
        whole["choices"][0]["message"]["reasoning_content"] = "Hm."
        events.insert(0, {"choices": [{"delta": {"reasoning": "Hm."}}]})
    provider.gives(whole, events)
    reply = send(provider.model(), ASK)
    assert (reply.text, reply.thinking, reply.usage) == ("Hi", "Hm.", Usage(11, 7, 5, 3))


@pytest.mark.parametrize(
    ("written", "thinking", "text"),
    [
        ("<think>\nHm.\n</think>\n\nHi", "Hm.", "Hi"),
        ("<thought>Hm.</thought>Hi", "Hm.", "Hi"),
        ("<think>Hm.", "Hm.", ""),
        ("<th", "", "<th"),
        ("Write <think>Hm.</think>", "", "Write <think>Hm.</think>"),
    ],
)
def test_thinking_at_the_start_of_the_text_is_taken_out(pretend, send, written, thinking, text):
    provider = pretend("compatible")
    provider.says(written)
    reply = send(provider.model(), ASK)
    assert (reply.thinking, reply.text) == (thinking, text)
