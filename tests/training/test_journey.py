"""Write, train, interrupt, resume, convert, load and score, on a tiny real model.

`.ci/training` prepares what this needs, and runs it.
"""

import csv
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import httpx2
import pytest

from agentlib import Agent, get_model
from agentlib.models.local import server
from benchmarks.score import score
from training import packs
from training.write import write

PYTHON = os.environ.get("AGENTLIB_TEST_TRAINING_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="Run .ci/training for this.")
TINY = Path(os.environ.get("AGENTLIB_TEST_TINY", ""))  # It holds weights/ and tiny.gguf.
ROOT = Path(__file__).parents[2]
QUESTION, ANSWER = "What is our code word?", "It is purple walrus."
AS_TRAINING_SEES_IT = """
import functools, json, pathlib, sys, transformers
from training import packs, train
tokenizer = transformers.AutoTokenizer.from_pretrained(sys.argv[1])
tokenizer.chat_template = train.TEMPLATE.read_text("utf-8")
template = functools.partial(tokenizer.apply_chat_template, tokenize=False)
turns = [each.turns[-1] for pack in packs.load(pathlib.Path(sys.argv[2])) for each in pack]
print(json.dumps([[turn, *packs.texts(turn, template)] for turn in turns]))
"""


@pytest.fixture(autouse=True)
def servers_of_our_own(monkeypatch, tmp_path):
    monkeypatch.setattr(server, "root", lambda: tmp_path / "servers")
    yield
    server.stop()


def agent(model):
    return Agent(model, max_steps=1, prompts={"system": "Give a FINAL ANSWER."})


def train(data, out, *more):
    command = [PYTHON, "-m", "training.train", "--base", TINY / "weights", "--data", data]
    command += ["--out", out, "--layers", "4", "--rate", "0.005", "--epochs", "12"]
    command += ["--reread", "1", *more]  # Or a round that is resumed rereads at other steps.
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=ROOT, stdout=pipe, stderr=subprocess.STDOUT, text=True)


def finish(process):
    printed = process.communicate()[0]
    assert process.returncode == 0, printed
    return printed


def losses(folder):
    rows = csv.DictReader((folder / "loss.csv").read_text("utf-8").splitlines())
    return [float(row["loss"]) for row in rows]


def test_a_saved_run_becomes_an_adapter_that_the_local_model_loads(tmp_path, capsys):
    data, out = tmp_path / "packs.json", tmp_path / "round-1"
    scripted = get_model("scripted", replies=f"FINAL ANSWER: {ANSWER}")
    agent(scripted).run(QUESTION).save(tmp_path / "run.json")
    write(data, count=1, story_set="none", style=["react"], add=[tmp_path / "run.json"])

    with train(data, out) as first:
        assert any(line.startswith("Step 3 ") for line in first.stdout)
        first.send_signal(signal.SIGINT)
    assert 3 <= len(losses(out)) < 24 and not (out / "adapter.gguf").exists()
    assert "Carrying on after step" in finish(train(data, out))
    finish(train(data, tmp_path / "unbroken"))
    assert losses(out) == pytest.approx(losses(tmp_path / "unbroken"), abs=1e-3)

    finish(train(data, tmp_path / "round-2", "--start-from", out, "--minutes", "0"))
    (carried_on,) = losses(tmp_path / "round-2")
    assert carried_on < losses(out)[0] / 2
    assert "other settings: rank" in train(data, out, "--rank", "4").communicate()[0]

    name, adapter = f"local:{TINY / 'tiny.gguf'}", out / "adapter.gguf"
    assert "walrus" not in str(agent(get_model(name, max_tokens=20)).run(QUESTION).answer)
    assert agent(get_model(name, max_tokens=20, adapter=adapter)).run(QUESTION).answer == ANSWER

    score(["planted"], model=name, adapter=adapter, each=1, out=tmp_path / "scores")
    assert "| planted, react |" in capsys.readouterr().out
    (result,) = (tmp_path / "scores").glob("*+adapter-*/planted/react/*.json")
    assert not json.loads(result.read_bytes())["error"]


def test_training_reads_the_very_text_that_the_server_makes(tmp_path):
    write(tmp_path / "packs.json", count=8, story_set="none")
    command = [PYTHON, "-c", AS_TRAINING_SEES_IT, TINY / "weights", tmp_path / "packs.json"]
    rendered = json.loads(subprocess.check_output(command, cwd=ROOT))
    assert any(turn["tools"] for turn, _, _ in rendered)
    assert len(rendered) == sum(map(len, packs.load(tmp_path / "packs.json")))

    # The server gives SmolLM3's template to a file with that name.
    file = shutil.copy(TINY / "tiny.gguf", tmp_path / "smollm3.gguf")
    url, key, _ = get_model(f"local:{file}").endpoint()
    with httpx2.Client(headers={"Authorization": f"Bearer {key}"}, trust_env=False) as client:
        for turn, prompt, reply in rendered:
            body = {"messages": turn["messages"][:-1], "tools": turn["tools"]}
            body["chat_template_kwargs"] = {"enable_thinking": False}
            made = client.post(url.replace("/v1", "/apply-template"), json=body)
            assert made.json()["prompt"] == prompt
            assert reply.endswith("<|im_end|>")
