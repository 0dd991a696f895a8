"""The prompts of 0.2.0 still make the requests that 0.2.0 made."""

import zipfile
from datetime import date

import pytest

from agentlib import Agent
from agentlib.course.evaluation import SHOP_TOOLS, SMOLLM2
from agentlib.models import Scripted
from agentlib.models.recordings import key
from agentlib.run import Run
from agentlib.runtime import saving
from agentlib.styles import PROMPTS_0_2


@pytest.mark.parametrize(("style", "task"), [("react", 4), ("native", 33), ("two-phase", 2)])
def test_a_run_of_that_version_is_made_again_request_for_request(style, task):
    with zipfile.ZipFile(SMOLLM2) as archive:
        old = Run(saving.load(zipfile.Path(archive, f"{style}/{task:02}.json")))
    exchanges = [each for step in old.steps for each in step.exchanges]
    model = Scripted([each.replied.reply for each in exchanges])
    options = {"max_steps": 5, "clock": date(2026, 10, 1), "prompts": PROMPTS_0_2 / f"{style}.yaml"}
    Agent(model, SHOP_TOOLS, style, **options).run(old.question)
    assert list(map(key, model.requests)) == [key(each.asked.request) for each in exchanges]
    assert len(exchanges) > 1
