"""The model, cut in two: frozen lower layers, and upper layers with a LoRA on them."""

# PyTorch is not in the environment where types are checked.
# mypy: disable-error-code="import-not-found, misc, untyped-decorator"

import hashlib
from functools import partial
from pathlib import Path
from typing import Any

import peft
import psutil
import torch
import transformers
from torch.nn.functional import cross_entropy
from torch.utils.checkpoint import checkpoint

from training.packs import TrainingError, Tree

ADAPTED = ["q_proj", "v_proj", "o_proj", "down_proj"]
SPARE = 2_500_000_000  # Bytes for PyTorch itself and the output layer.


def fastest_dtype() -> Any:
    """bfloat16 is quick where the processor has instructions for it, and very slow where not."""
    has = torch.cpu.get_capabilities()
    return torch.bfloat16 if has.get("avx512_bf16") or has.get("amx_bf16") else torch.float32


class FrozenProduct(torch.autograd.Function):
    """`x @ weight.T`, in the precision of x. The weights stay in bfloat16, at half the memory.

    Plain autograd would keep each widened copy until the backward pass. This widens it again.
    """

    @staticmethod
    def forward(context: Any, weight: Any, x: Any) -> Any:
        context.weight = weight
        return x @ weight.to(x.dtype).T

    @staticmethod
    def backward(context: Any, gradient: Any) -> Any:
        return None, gradient @ context.weight.to(gradient.dtype)


class Network:
    def __init__(self, weights: Path, layers: int, rank: int, dtype: Any, cache: Path) -> None:
        free = psutil.virtual_memory().available
        model = transformers.AutoModelForCausalLM.from_pretrained(weights, dtype=torch.bfloat16)
        if model.config.model_type not in ("smollm3", "llama"):
            raise TrainingError(
                "This trains SmolLM3, and models built like Llama, such as SmolLM2."
            )
        for module in model.modules():
            if isinstance(module, torch.nn.Linear) and module.bias is None:
                module.forward = partial(FrozenProduct.apply, module.weight)
        self.body, self.head, self.dtype = model.model, model.lm_head, dtype
        depth = len(self.body.layers)
        self.cut = max(0, depth - layers)
        upper = list(range(self.cut, depth))
        config = peft.LoraConfig(
            r=rank, lora_alpha=2 * rank, target_modules=ADAPTED, layers_to_transform=upper
        )
        self.adapter = peft.get_peft_model(model, config)  # It freezes all other weights.
        self.trained = [each for each in model.parameters() if each.requires_grad]
        self.cache, self.identity = cache, (str(weights), self.cut, str(dtype))

        # The backward pass needs about this much for each token, from each adapted layer.
        numbers = 4 * model.config.intermediate_size + 14 * model.config.hidden_size
        room = free - model.get_memory_footprint() - SPARE
        self.tokens_that_fit = room // (numbers * dtype.itemsize * len(upper))

    def loss(self, tree: Tree) -> Any:
        """The mean surprise at the tokens of the model's own turns."""
        layout = self.layout(tree)
        hidden = self.lower_output(tree, layout)
        for layer in self.body.layers[self.cut :]:
            if len(tree.tokens) > self.tokens_that_fit:  # Keep nothing, and compute it twice.
                hidden = checkpoint(layer, hidden, use_reentrant=False, **layout)
            else:
                hidden = layer(hidden, **layout)
        # A token is predicted at its parent. The output layer is large, so it runs only there.
        learnt = sorted(tree.learnt)
        before = hidden[0, [tree.parents[place] for place in learnt]]
        logits = self.head(self.body.norm(before)).float()
        return cross_entropy(logits, torch.tensor([tree.tokens[place] for place in learnt]))

    def layout(self, tree: Tree) -> dict[str, Any]:
        """What a layer needs to treat each branch as a conversation of its own."""
        sees = torch.eye(len(tree.tokens), dtype=torch.bool)
        for place, parent in enumerate(tree.parents):
            if parent >= 0:
                sees[place] |= sees[parent]
        like = torch.empty(0, dtype=self.dtype)
        rotations = self.body.rotary_emb(like, torch.tensor([tree.depths]))
        return {"attention_mask": sees[None, None], "position_embeddings": rotations}

    @torch.no_grad()
    def lower_output(self, tree: Tree, layout: dict[str, Any]) -> Any:
        """Training never changes this, so it is kept on disk for later epochs and rounds."""
        key = hashlib.sha256(repr((self.identity, tree.tokens, tree.parents)).encode()).hexdigest()
        path = self.cache / f"{key[:32]}.pt"
        if path.exists():
            return torch.load(path)
        hidden = self.body.embed_tokens(torch.tensor([tree.tokens])).to(self.dtype)
        for layer in self.body.layers[: self.cut]:
            hidden = layer(hidden, **layout)
        save(hidden, path)
        return hidden


def save(value: Any, path: Path) -> None:
    """Whole or not at all, so that an interrupt leaves nothing half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    torch.save(value, draft)
    draft.replace(path)
