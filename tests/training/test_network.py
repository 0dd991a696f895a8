"""The shortcuts in training change no result. `.ci/training` runs this, since it needs PyTorch."""

import pytest

from training.packs import Tree

torch = pytest.importorskip("torch", reason="PyTorch is only in the training environment.")
TURNS = [([1, 2, 3, 4], [5, 6]), ([1, 2, 3, 4, 5, 6, 7], [8]), ([1, 2, 9], [10, 11, 12])]


@pytest.mark.parametrize("fit", [1000, 1])
@pytest.mark.parametrize("family", ["smollm3", "llama"])
def test_a_tree_has_the_loss_and_gradients_of_separate_conversations(family, fit, tmp_path):
    import peft
    import transformers

    from training import network

    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 5, "vocab_size": 16}
    sizes |= {"num_attention_heads": 4, "num_key_value_heads": 2, "initializer_range": 0.3}
    ids = {"pad_token_id": 0, "bos_token_id": 0, "eos_token_id": 0}
    config = transformers.AutoConfig.for_model(family, **sizes, **ids)
    transformers.AutoModelForCausalLM.from_config(config).bfloat16().save_pretrained(tmp_path)
    ours = network.Network(tmp_path, 3, 4, torch.float32, tmp_path / "activations")
    ours.tokens_that_fit = fit
    for weights in ours.trained:
        torch.nn.init.normal_(weights, std=0.2)
    ours.adapter.save_pretrained(tmp_path / "peft")

    base = transformers.AutoModelForCausalLM.from_pretrained(tmp_path, dtype=torch.float32)
    plain = peft.PeftModel.from_pretrained(base, tmp_path / "peft", is_trainable=True)
    tree, total = Tree(), 0
    for prompt, reply in TURNS:
        tree.add(prompt, reply)
        labels = torch.tensor([[-100] * len(prompt) + reply])
        total += plain(torch.tensor([prompt + reply]), labels=labels).loss * len(reply)
    wanted = total / len(tree.learnt)
    gradients = torch.autograd.grad(wanted, [p for p in plain.parameters() if p.requires_grad])

    for _ in ("computed", "read from disk"):
        loss = ours.loss(tree)
        torch.testing.assert_close(loss, wanted)
        got = torch.autograd.grad(loss, ours.trained)
        torch.testing.assert_close(got, gradients, atol=1e-4, rtol=1e-3)
        ours.body.embed_tokens = None  # The second time, the lower layers must not run.
