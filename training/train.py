"""Train a LoRA adapter on the packs, and write it as a GGUF file.

Each step is saved, so the same command carries on after an interrupt.
"""

# mypy: disable-error-code="import-not-found"

import os

# Large memory pages make new tensors cheaper. PyTorch reads this when it is imported.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")

import csv
import hashlib
import sys
import time
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from random import Random
from typing import Annotated, Any

import huggingface_hub
import peft
import torch
import transformers
import typer

from training import packs
from training.convert import convert, find_converter
from training.network import Network, save
from training.packs import BUILD, Pack, TrainingError, Tree
from training.products import fastest_arithmetic

TEMPLATE = Path(__file__).parents[1] / "agentlib" / "models" / "local" / "smollm3.jinja"
LONGEST = 8192  # Tokens in one pack.
VERSION = 1  # Of the checkpoint.
CHANGES_AT = "Today is "  # What comes before this in our prompts is the same for every agent.


def train(
    data: Annotated[Path, typer.Option(help="From training/write.py.")] = BUILD / "packs.json",
    out: Annotated[Path, typer.Option(help="A folder for this round.")] = BUILD / "round-1",
    base: Annotated[str, typer.Option(help="A folder or hub name.")] = "HuggingFaceTB/SmolLM3-3B",
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the data.")] = 1,
    rate: Annotated[float, typer.Option(min=0, help="The highest learning rate.")] = 7e-4,
    layers: Annotated[int, typer.Option(min=1, help="How many top layers to adapt.")] = 16,
    rank: Annotated[int, typer.Option(min=1, help="The LoRA's rank.")] = 8,
    reread: Annotated[int, typer.Option(min=1, help="Steps between reading openings.")] = 12,
    start_from: Annotated[Path | None, typer.Option(help="An earlier round's folder.")] = None,
    minutes: Annotated[float | None, typer.Option(min=0, help="Pause after this long.")] = None,
    llama_cpp: Annotated[Path | None, typer.Option(help="A copy, to save fetching it.")] = None,
    count: Annotated[bool, typer.Option("--count", help="Only count the tokens.")] = False,
) -> None:
    """Train an adapter, and write OUT/adapter.gguf and OUT/loss.csv."""
    written = packs.load(data)
    trees = tokenise(written, fetch(base, "*.json", "*.jinja", "merges.txt"))
    if count:
        return
    converter = find_converter(llama_cpp)  # Now, and not after hours of training.
    weights = fetch(base, "*.json", "*.safetensors")
    torch.manual_seed(0)
    arithmetic = fastest_arithmetic()
    network = Network(weights, layers, rank, arithmetic, out.parent / "activations")
    optimiser = torch.optim.AdamW(network.trained, weight_decay=0)
    order = [tree for epoch in range(epochs) for tree in Random(epoch).sample(trees, len(trees))]

    settings = {"version": VERSION, "base": base, "layers": layers, "rank": rank, "rate": rate}
    settings |= {"epochs": epochs, "data": hashlib.sha256(data.read_bytes()).hexdigest()}
    file, history = out / "checkpoint.pt", []
    if file.exists():
        saved = restore(network, file, settings)
        optimiser.load_state_dict(saved["optimiser"])
        history = saved["history"]
        print(f"Carrying on after step {len(history)}.")
    elif start_from:
        restore(network, start_from / file.name, {"base": base, "layers": layers, "rank": rank})

    print(f"Training in {arithmetic}, on {torch.get_num_threads()} threads.", flush=True)
    deadline = time.monotonic() + (float("inf") if minutes is None else 60 * minutes)
    for step in range(len(history), len(order)):
        began, tree = time.monotonic(), order[step]
        # The rate rises over the first 5% of the steps, and then falls to zero.
        scale = min((step + 1) / (0.05 * len(order)), 1 - step / len(order))
        optimiser.param_groups[0]["lr"] = rate * scale
        if step % reread == 0:  # The adapter has changed what the model makes of them.
            network.openings.clear()
        loss = network.loss(tree)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.trained, 1.0, error_if_nonfinite=True)
        optimiser.step()
        optimiser.zero_grad()

        seconds = round(time.monotonic() - began, 2)
        sizes = {"tokens": tree.own_tokens, "learnt": len(tree.learnt), "seconds": seconds}
        history.append({"step": step + 1, "loss": round(loss.item(), 5), **sizes})
        lora = peft.get_peft_model_state_dict(network.adapter)
        state = {"lora": lora, "optimiser": optimiser.state_dict(), "history": history}
        save(state | {"settings": settings}, file)
        report(history, order, out / "loss.csv")
        if time.monotonic() > deadline:
            break

    network.adapter.save_pretrained(out / "peft")
    convert(converter, out / "peft", weights, out / "adapter.gguf")
    print(f"Wrote {out / 'adapter.gguf'}, after {len(history)} of {len(order)} steps.")


def fetch(base: str, *patterns: str) -> Path:
    if Path(base).is_dir():
        return Path(base).resolve()
    try:
        return Path(huggingface_hub.snapshot_download(base, allow_patterns=list(patterns)))
    except (OSError, ValueError) as error:
        raise TrainingError(
            f"{base} is not a folder, and the hub did not give it: {error}"
        ) from None


def tokenise(written: list[Pack], weights: Path) -> list[Tree]:
    """Make each pack's tree, and print where the tokens go."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(weights)
    if transformers.AutoConfig.from_pretrained(weights).model_type == "smollm3":
        tokenizer.chat_template = TEMPLATE.read_text(encoding="utf-8")  # As the local server does.
    template = partial(tokenizer.apply_chat_template, tokenize=False)
    encode = partial(tokenizer.encode, add_special_tokens=False)

    trees, table, unpacked = [], defaultdict[str, Counter[str]](Counter), 0
    for pack in written:
        tree = Tree()
        for example in pack:
            tokens, learnt = len(tree.tokens), len(tree.learnt)
            for turn in example.turns:
                prompt, reply = map(encode, packs.texts(turn, template))
                tree.add(prompt, reply)
            unpacked += len(prompt) + len(reply)
            tokens, learnt = len(tree.tokens) - tokens, len(tree.learnt) - learnt
            if example is pack[0]:  # Its system prompt serves the whole pack.
                shared = system_tokens(example.turns[0], template, encode)
                tree.opening = opening_tokens(example.turns[0], template, encode)
                table["(system prompts)"].update(tokens=shared - tree.opening)
                tokens -= shared
            table[example.kind].update(runs=1, replies=len(example.turns))
            table[example.kind].update(tokens=tokens, learnt=learnt)
        if len(tree.tokens) > LONGEST:
            raise TrainingError(
                f"A run of {pack[0].kind} is over {LONGEST:,} tokens. Leave it out."
            )
        trees.append(tree)

    print("| Kind | Runs | Replies | Tokens | Learnt |\n| --- | ---: | ---: | ---: | ---: |")
    for kind, row in [*sorted(table.items()), ("All", sum(table.values(), Counter[str]()))]:
        cells = (f"{row[name]:,}" for name in ("runs", "replies", "tokens", "learnt"))
        print(f"| {kind} | {' | '.join(cells)} |")
    longest = max(len(tree.tokens) for tree in trees)
    print(f"The longest pack has {longest:,} tokens. Unpacked, the runs would have {unpacked:,}.")
    return trees


def system_tokens(turn: Any, template: Any, encode: Any) -> int:
    system = [message for message in turn["messages"] if message["role"] == "system"]
    return len(encode(template(system, tools=turn["tools"]))) if system else 0


def opening_tokens(turn: Any, template: Any, encode: Any) -> int:
    """The last token is left out, since it may join with the word that follows."""
    if CHANGES_AT not in turn["messages"][0]["content"]:
        return 0
    return max(0, len(encode(packs.texts(turn, template)[0].partition(CHANGES_AT)[0])) - 1)


def restore(network: Network, file: Path, settings: dict[str, Any]) -> Any:
    """Load a checkpoint's adapter, if it was made with these settings."""
    if not file.is_file():
        raise TrainingError(f"There is no {file}.")
    saved = torch.load(file)
    if changed := [name for name, value in settings.items() if saved["settings"][name] != value]:
        raise TrainingError(
            f"{file} was made with other settings: {', '.join(changed)}. "
            "Change them back, or begin a new round in another --out folder."
        )
    peft.set_peft_model_state_dict(network.adapter, saved["lora"])
    return saved


def report(history: list[dict[str, Any]], order: list[Tree], curve: Path) -> None:
    with curve.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(history[0]))
        writer.writeheader()
        writer.writerows(history)
    recent = history[-10:]
    speed = sum(row["tokens"] for row in recent) / sum(row["seconds"] for row in recent)
    left = sum(tree.own_tokens for tree in order[len(history) :]) / speed / 60
    progress = f"Step {len(history)} of {len(order)}: loss {history[-1]['loss']:.3f}"
    print(f"{progress}, {speed:.1f} tokens a second, {left:.0f} minutes to go.", flush=True)


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(train)
    try:
        app()
    except TrainingError as error:
        sys.exit(str(error))
