import asyncio
import os
import socketserver
import threading
import traceback

import httpx2
import pytest

from agentlib import Agent, Message, ModelError, get_model, tool
from agentlib.messages import Request
from agentlib.plumbing.cancelling import Cancelled, CancelToken

ASK = Request((Message("user", "Hello"),))


def problem(message, **more):
    return {"error": {"message": message, **more}}


@pytest.mark.parametrize(
    ("status", "body", "sentence"),
    [
        (401, problem("Who are you?"), "rejected the key in api_key. Copy it again"),
        (400, [problem("API key not valid.")], "rejected the key"),
        (403, problem("Not for you."), "does not allow you.*permissions"),
        (
            404,
            problem("model 'tiny' not found"),
            "no model named tiny.*(ollama pull tiny|spelling)",
        ),
        (404, problem("model: tiny", type="not_found_error"), "no model named tiny"),
        (404, {"detail": "Not Found"}, "no such model or API.*address"),
        (429, problem("None left.", code="insufficient_quota"), "no credit or quota.*billing"),
        (400, problem("Your credit balance is too low."), "no credit or quota"),
        (402, {}, "no credit or quota"),
        (429, problem("Slow down."), 'rate limit. Wait a minute.*said: "Slow down."'),
        (400, problem("prompt is too long: 9 > 8"), "too long.*memory window"),
        (400, {"error": "tiny does not support tools"}, 'style="react"'),
        (400, problem("Unknown field."), "rejected the request.*Unknown field"),
        (529, problem("Overloaded"), "failed while answering.*try again"),
    ],
)
def test_a_refused_request_gets_a_cause_and_a_cure(provider, send, status, body, sentence):
    provider.sends(body, status)
    with pytest.raises(ModelError, match=sentence):
        send(provider.model(), ASK)


def test_a_server_that_is_not_running(provider, send):
    provider.queue.append(httpx2.ConnectError("refused"))
    cure = "ollama serve" if provider.kind == "ollama" else "Check your connection"
    with pytest.raises(ModelError, match=f"Cannot reach.*provider.test.*{cure}"):
        send(provider.model(), ASK)


def test_a_timeout_is_not_retried(provider, send):
    provider.queue.append(httpx2.ReadTimeout("slow"))
    with pytest.raises(ModelError, match="timed out.*3 seconds.*AGENTLIB_TIMEOUT"):
        send(provider.model(timeout=3, max_retries=2), ASK)
    assert len(provider.requests) == 1


def test_brief_failures_are_retried_a_few_times(provider, send, waits):
    provider.queue += [httpx2.ConnectError("reset"), httpx2.Response(503)]
    provider.queue.append(httpx2.Response(429, headers={"retry-after": "3"}))
    provider.says("Hello")
    assert send(provider.model(max_retries=3), ASK).text == "Hello"
    assert 0 < waits[0] < waits[1] <= 1 and waits[2:] == [3]
    provider.queue += [httpx2.Response(503), httpx2.Response(503)]
    with pytest.raises(ModelError, match="failed while answering"):
        send(provider.model(max_retries=1), ASK)


@pytest.mark.parametrize("then", [None, httpx2.ReadError("reset"), httpx2.RemoteProtocolError("")])
def test_a_stream_that_breaks_gives_no_reply(provider, then):
    provider.streams(provider.forms("Paying.", ("pay", {"sum": 1}))[1][:-1], then)
    with pytest.raises(ModelError, match="broke off.*try again"):
        list(provider.model().stream(ASK))


def test_an_error_inside_a_good_status(provider):
    body = {"type": "error", **problem("Too busy.", type="rate_limit_error")}
    provider.sends(body)
    provider.streams([*provider.forms("Hi")[1][:2], body])
    with pytest.raises(ModelError, match="rate limit.*Too busy"):
        provider.model().complete(ASK)
    with pytest.raises(ModelError, match="rate limit.*Too busy"):
        list(provider.model().stream(ASK))


@pytest.mark.parametrize(
    "content", [{"html": "<p>Sign in</p>"}, {"json": {}}, {"json": []}, {"json": {"choices": None}}]
)
def test_a_response_that_is_no_reply(provider, send, content):
    provider.queue.append(httpx2.Response(200, **content))
    with pytest.raises(ModelError, match="could not be read as a reply.*address"):
        send(provider.model(), ASK)


def test_the_steps_so_far_are_kept_and_can_be_resumed(provider):
    @tool
    def roll() -> int:
        """Roll a die."""
        return 4

    provider.says("", ("roll", {}))
    provider.sends({}, 429)
    provider.says("A four.")
    agent = Agent(provider.model(), [roll], style="native")
    with pytest.raises(ModelError) as caught:
        agent.run("Roll.")
    assert caught.value.run.steps[0].observations[0].text == "4"
    assert agent.resume(caught.value.run).answer == "A four."


@pytest.mark.parametrize("status", [200, 400, 401, 500])
@pytest.mark.parametrize("echo", ["{0}", "Bearer {0}.", "key={0}&x", "{0:.16}...", "sk-****Lp9v"])
def test_a_key_that_the_server_echoes_is_nowhere_in_the_error(provider, send, status, echo):
    body = {"type": "error", **problem(f"Bad key {echo.format(provider.key)} here")}
    provider.queue.append(
        lambda sent: (
            provider.sse([body])
            if status == 200 and sent.get("stream")
            else httpx2.Response(status, json=body)
        )
    )
    model = provider.model()
    with pytest.raises(ModelError, match=r"Bad key.*\[secret.*\].* here") as caught:
        send(model, ASK)
    error = caught.value
    assert error.__cause__ is None and error.__context__ is None
    shown = f"{traceback.format_exception(error)} {model!r} {vars(model)} {model.settings}"
    assert "Zq81" not in shown and "Lp9v" not in shown


def test_a_key_that_is_an_ordinary_word_is_not_shown(provider):
    provider.sends(problem("Incorrect key provided: 'sesame'."), 401)
    with pytest.raises(ModelError, match=r"provided: '\[secret\]'"):
        provider.model(api_key="sesame").complete(ASK)


def test_a_key_stays_secret_after_its_setting_has_changed(pretend, monkeypatch):
    provider, old = pretend("openai"), "sk-old-Hn52kD8wQx61Vb3r"
    monkeypatch.setenv("OPENAI_API_KEY", old)
    model = provider.model(base_url=None, api_key=None)
    monkeypatch.setenv("OPENAI_API_KEY", provider.key)
    provider.sends(problem(f"The key {old:.16}... was revoked."), 401)
    with pytest.raises(ModelError, match="was revoked") as caught:
        model(f"Is {old} still good?")
    assert "Hn52" not in f"{caught.value} {provider.bodies}"


def test_a_server_that_wants_a_key_when_none_was_given(pretend):
    provider = pretend("compatible")
    provider.sends(problem("Who are {you}?"), 401)
    with pytest.raises(ModelError, match="wants a key, and none was given.*Who are {you}"):
        provider.model(api_key=None).complete(ASK)


def test_a_password_in_the_address_is_not_shown(provider):
    provider.queue.append(httpx2.ConnectError("https://me:hunter2@provider.test"))
    with pytest.raises(ModelError) as caught:
        provider.model(base_url="https://me:hunter2@provider.test/hunter2").complete(ASK)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("headers", "body"), [({"retry-after": "3600"}, {}), ({}, problem("insufficient_quota"))]
)
def test_what_waiting_cannot_cure_is_reported_at_once(provider, waits, headers, body):
    provider.queue.append(httpx2.Response(429, headers=headers, json=body))
    with pytest.raises(ModelError, match="rate limit|no credit"):
        provider.model(max_retries=2).complete(ASK)
    assert waits == [] and len(provider.requests) == 1


def test_a_stop_during_the_wait_for_a_retry_sends_nothing_more(provider, monkeypatch):
    provider.queue.append(httpx2.Response(429, headers={"retry-after": "30"}))
    provider.says("Too late.")
    with CancelToken() as token, pytest.raises(Cancelled):
        monkeypatch.setattr("time.sleep", lambda seconds: token.cancel())
        provider.model(max_retries=2).complete(ASK)
    assert len(provider.requests) == 1


def test_a_stop_hangs_up_even_while_no_text_is_arriving(provider):
    token, events = CancelToken(), iter(provider.forms("", ("pay", {"to": "Ann" * 30}))[1])
    if provider.kind == "openai":
        events = iter([{"type": "response.in_progress"}] * 90)

    def arriving():
        for number, event in enumerate(events):
            if number == 10:
                token.cancel()
            yield event

    provider.queue.append(response := provider.sse(arriving()))
    with token, pytest.raises(Cancelled):
        provider.model().complete(ASK)
    assert response.is_closed and len(list(events)) > 50


@pytest.mark.parametrize("kind", ["openai", "anthropic"])
@pytest.mark.parametrize("scheme", ["socks5", "socks4"])
def test_a_socks_proxy_is_used_or_named(kind, scheme, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    greetings = []

    class Proxy(socketserver.BaseRequestHandler):
        def handle(self):
            greetings.append(self.request.recv(3))
            self.request.sendall(b"\x05\xff")  # It turns everyone away.

    with socketserver.TCPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{proxy.server_address[1]}")
        model = get_model(kind, base_url="https://provider.test", max_retries=0)
        with pytest.raises(ModelError, match="The proxy in .*ALL_PROXY"):
            model("Hi")
        proxy.shutdown()
    assert greetings == ([b"\x05\x01\x00"] if scheme == "socks5" else [])


def test_keys_given_in_code_are_removed_from_what_is_sent(provider):
    provider.says("Hi")
    model = provider.model(base_url="https://me:x7%40Kq92mZt4@provider.test")
    model(f"Are {provider.key} and x7@Kq92mZt4 safe?")
    assert "Zq81" not in str(provider.bodies) and "Kq92" not in str(provider.bodies)


def test_cancelling_a_run_does_not_wait_for_a_silent_server(pretend):
    provider, asked, released = pretend("compatible"), threading.Event(), threading.Event()
    workers = []

    def silent(body):
        workers.append(threading.current_thread())
        asked.set()
        released.wait(60)
        return httpx2.Response(429, headers={"retry-after": "0.01"})

    async def stop():
        task = asyncio.create_task(Agent(provider.model(max_retries=2)).arun("Hello"))
        await asyncio.to_thread(asked.wait)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert workers[0].is_alive()
        released.set()

    provider.queue.append(silent)
    asyncio.run(stop())
    workers[0].join(2)
    assert len(provider.requests) == 1
