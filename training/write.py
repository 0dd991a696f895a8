"""Write the training data: runs of the real library, from a seed.

The runs come in packs. Those of one pack share a system prompt, which training reads only once.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from random import Random
from typing import Annotated, Any

import typer
import yaml

from agentlib import Memory, Run, get_model
from agentlib.errors import UsageError
from training import packs
from training.examples import example, wasted_steps
from training.packs import BUILD, Example, Pack
from training.plans import Plan, Scene, mistakes, perform
from training.scenes import SCENES
from training.scenes.advisor import advisor_pack, listed_packs
from training.scenes.world import World
from training.stories import FOLDER, stories
from training.voice import Voice
from workshop.common import run, say

STYLES = ["react", "native", "code"]
STYLE_ORDER = ["react", "react", "native", "react", "code", "react", "native"]
STORY_STYLES = ["react", "react", "native"] * 4 + ["code"]
ROUND = ["chains"] * 6 + ["lists"] * 3 + ["chat", "chat", "typed", "advisor"]
PACK_CHARACTERS = 1700  # Of conversation, besides the system prompt: about 450 tokens.
# A user's own system prompt. It has no worked examples.
SHORT_PROMPTS = {
    "react": "Reply with a THOUGHT line, then one ACTION line or your FINAL ANSWER.\n"
    "Today is {today}. Tools:\n{tools}\n{instructions}",
    "code": "Reply with a Python program that prints what you need, or with your FINAL ANSWER.\n"
    "Today is {today}. Functions:\n{tools}\n{instructions}",
}


def write(
    out: Annotated[Path, typer.Option(help="The file to write.")] = BUILD / "packs.json",
    count: Annotated[int, typer.Option("--packs", min=0, help="Of generated runs.")] = 52,
    story_set: Annotated[str, typer.Option("--stories", help="A round, or none.")] = "1",
    seed: Annotated[int, typer.Option(help="Another seed gives other runs.")] = 0,
    style: Annotated[list[str] | None, typer.Option(help="Only these. Repeat it.")] = None,
    add: Annotated[list[Path] | None, typer.Option(help="A saved run, or a folder.")] = None,
    mix: Annotated[Path | None, typer.Option(help="Earlier packs, to repeat a quarter.")] = None,
    voice: Annotated[str | None, typer.Option(help="A model to add its own: local.")] = None,
    own: Annotated[float, typer.Option(min=0, max=1, help="Share that it tries alone.")] = 0.2,
) -> None:
    """Write the training data. With --voice, the same command carries on after an interrupt."""
    if unknown := set(style or ()) - set(STYLES):
        raise UsageError(f"There is no style {min(unknown)!r}. Choose from {', '.join(STYLES)}.")
    if story_set != "none" and not any((FOLDER / story_set).glob("*.txt")):
        raise UsageError(f"There are no stories in {FOLDER / story_set}.")
    yours = list(saved_runs(add or []))
    speaker = None
    if voice:
        base: Any = {"adapter": None} if voice.partition(":")[0] == "local" else {}
        live = get_model(voice, max_tokens=150, **base)
        speaker = Voice(get_model(f"replay:{out.absolute().parent / 'voice'}", record=live), own)
    written = list(story_packs(FOLDER / story_set, seed, style or STORY_STYLES))
    if speaker and (chat := FOLDER / story_set / "chat.yaml").exists():
        questions = yaml.safe_load(chat.read_text(encoding="utf-8"))
        written += [speaker.replies(questions[start::10]) for start in range(10)]
    if (investors := FOLDER / story_set / "advisor.yaml").exists():
        written += listed_packs(World(Random(f"{seed} advisor")), investors)
    if mix:  # So that a short round does not undo the one before.
        written += packs.load(mix)[::4]
    for number in range(count):
        written.append(make_pack(seed, number, style or STYLE_ORDER, speaker))
        if speaker:
            kept = (f"{speaker.kept[what]} of {n} {what}" for what, n in speaker.tried.items())
            say(f"Pack {number + 1} of {count}. Kept so far: {', '.join(kept) or 'nothing'}.")
    written = [pack for pack in written + yours if pack]
    if not written:
        raise UsageError("There is nothing to write. Ask for some --packs, or --add some runs.")
    packs.save(out, written)
    sources = Counter(each.source for pack in written for each in pack)
    by = ", ".join(f"{n} by {source}" for source, n in sources.items())
    say(f"Wrote {len(written)} packs to {out}. Runs: {by}.")


def story_packs(folder: Path, seed: int, styles: list[str]) -> Iterator[Pack]:
    """Every story in the first style. Some worlds have a few of theirs in another style too."""
    for number, scene in enumerate(stories(folder)):
        w = World(Random(f"{seed} story {number}"))
        for style in dict.fromkeys([styles[0], styles[number % len(styles)]]):
            w.random.shuffle(scene.tools)
            instructions = w.pick("", "", "", "Be brief and accurate.", "Never make anything up.")
            options = {"instructions": instructions, "clock": w.today, "max_steps": w.pick(8, 10)}
            plans = scene.plans if style == styles[0] else scene.plans[:3]
            yield from packed(e for p in plans for e in play(scene, p, style, None, None, options))


def packed(examples: Iterable[Example]) -> Iterator[Pack]:
    """Runs with one system prompt, in packs of a good size for a training step."""
    pack: Pack = []
    for each in examples:
        if characters(pack) > PACK_CHARACTERS * 0.6:
            yield pack
            pack = []
        pack.append(each)
    yield pack


def make_pack(seed: int, number: int, styles: list[str], voice: Voice | None = None) -> Pack:
    """Each pack has a seed of its own, so a change to one scene leaves the others' packs alone."""
    order = Random(f"{seed} round {number // len(ROUND)}").sample(ROUND, len(ROUND))
    name, style = order[number % len(ROUND)], styles[number % len(styles)]
    w = World(Random(f"{seed} pack {number}"))
    if name == "advisor":
        return advisor_pack(w)
    if name == "chat" and voice:
        return voice.chat(w)
    scene = SCENES["lists" if name == "chat" else name](w)
    instructions, restyle = choose_instructions(w, typed="output" in scene.options)
    options = {"instructions": instructions, "clock": w.today, "max_steps": w.pick(8, 10, 10, 12)}
    if style in SHORT_PROMPTS and w.random.random() < 0.15:
        options["prompts"] = {"system": SHORT_PROMPTS[style]}

    pack: Pack = []
    for plan in w.random.sample(scene.plans, len(scene.plans)):
        # Runs that give up are short, so they always fit. Too many would teach giving up.
        if (plan.declines or not plan.steps) and w.random.random() < 0.4:
            continue
        if not pack or characters(pack) + 250 * (len(plan.steps) + 0.5) <= PACK_CHARACTERS:
            pack += play(scene, plan, style, restyle, voice, options)
    return pack


def choose_instructions(w: World, typed: bool) -> tuple[str, Callable[[str], str] | None]:
    """A user's own instructions, and what they do to an answer, if anything."""
    name = w.pick(*w.people)
    neutral = ["", "", "", f"You help the staff of a {w.place}.", "Be brief and accurate."]
    neutral += [f"You are the {w.place}'s assistant. Never make anything up."]
    if typed or w.random.random() < 0.85:
        return w.pick(*neutral), None
    choices: list[tuple[str, Callable[[str], str]]] = [
        (f"End every answer with: Regards, {name}", lambda text: f"{text} Regards, {name}"),
        ("Begin every answer with [desk].", lambda text: f"[desk] {text}"),
        ("Write your answers in lower case.", str.lower),
    ]
    return w.pick(*choices)


def play(
    scene: Scene,
    plan: Plan,
    style: str,
    restyle: Callable[[str], str] | None,
    voice: Voice | None,
    options: dict[str, Any],
) -> list[Example]:
    """The examples from one plan: its run, and that of any follow-up question."""
    if voice and not (plan.follow_up or restyle):
        scene.reset()
        scripted = perform(scene, plan, style, **options)
        if own := voice.own_run(scene, plan, style, scripted, **options):
            return [example(own, plan.kind, "the model", skip=wasted_steps(own))]
    scene.reset()
    examples, memory = [], Memory() if plan.follow_up else None
    for each in filter(None, [plan, plan.follow_up]):
        each = replace(each, answer=restyle(each.answer)) if restyle else each
        done = perform(scene, each, style, memory=memory, **options)
        examples.append(example(done, each.kind, "a script", skip=mistakes(each, style)))
    return examples


def characters(pack: Pack) -> int:
    """The length of a pack's conversations, without their system prompt."""
    messages = (m for each in pack for m in each.turns[-1]["messages"] if m["role"] != "system")
    calls = (json.dumps(m.get("tool_calls", "")) + (m["content"] or "") for m in messages)
    return sum(len(text) + 25 for text in calls)  # The chat template adds about that to each.


def saved_runs(paths: list[Path]) -> Iterator[Pack]:
    """A user's own runs. Adding one says that it is right, so only failed calls are left out."""
    examples = []
    for path in (each.expanduser() for each in paths):
        files = sorted(path.glob("*.json")) if path.is_dir() else [path]
        if not files:
            raise UsageError(f'{path} has no saved runs. Make one with run.save("run.json").')
        for file in files:
            saved = Run.load(file)
            if saved.stop_reason == "answered":
                examples.append(example(saved, "your runs", "you", skip=wasted_steps(saved)))
            else:
                say(f"{file} is left out, since that run did not end with an answer.")

    def opening(each: Example) -> str:
        return json.dumps([each.turns[0]["messages"][0], each.turns[0]["tools"]])

    for _, alike in groupby(sorted(examples, key=opening), key=opening):
        yield from packed(alike)


if __name__ == "__main__":
    run(write)
