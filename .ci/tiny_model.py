"""Write SmolLM2-135M-Instruct (Hugging Face, Apache-2.0) as a GGUF file, for tests of the runtime.

llama.cpp's own converter needs PyTorch. This one knows a single model, and needs only NumPy.
Beside FILE.gguf it writes FILE-adapter.gguf, a LoRA adapter of random numbers.
"""

import hashlib
import json
import os
import sys
import urllib.request
from pathlib import Path

import gguf
import numpy as np

HUB = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
SHA256 = "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"  # Of the tensors.


def fetch(name):
    url = f"{HUB}/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main/{name}"
    with urllib.request.urlopen(url, timeout=300) as response:
        return response.read()


def tensors(data):
    """Safetensors is the length of a JSON header, the header, and then the numbers."""
    start = 8 + int.from_bytes(data[:8], "little")
    for name, about in json.loads(data[8:start]).items():
        if name != "__metadata__":
            first, last = about["data_offsets"]
            halves = np.frombuffer(data, "<u2", (last - first) // 2, start + first)
            # A bfloat16 is the upper half of a float32.
            yield name, (halves.astype("<u4") << 16).view("<f4").reshape(about["shape"])


def add_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def add_tokenizer(writer, config):
    tokenizer = json.loads(fetch("tokenizer.json"))
    ids, special = tokenizer["model"]["vocab"], {each["id"] for each in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(ids, key=ids.get))
    writer.add_token_types(
        [kinds.CONTROL if i in special else kinds.NORMAL for i in range(len(ids))]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads(fetch("tokenizer_config.json"))["chat_template"])


def add_tensors(writer, config):
    data = fetch("model.safetensors")
    if hashlib.sha256(data).hexdigest() != SHA256:
        sys.exit("model.safetensors is not the file that this script was written for.")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    width = config["hidden_size"] // config["num_attention_heads"]
    for name, values in tensors(data):
        if "q_proj" in name or "k_proj" in name:
            # Rotary pairs are neighbours in llama.cpp, and half a head apart in the original.
            halves = values.reshape(-1, 2, width // 2, values.shape[1])
            values = halves.swapaxes(1, 2).reshape(values.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if values.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(
            names.get_name(name, [".weight"]), gguf.quantize(values, kind), None, kind
        )


def add_adapter(writer, config):
    """It teaches nothing, but changes the replies enough for a test to see that it is in use."""
    writer.add_type("adapter")
    writer.add_string("adapter.type", "lora")
    writer.add_float32("adapter.lora.alpha", 4)
    random, width = np.random.default_rng(0), config["hidden_size"]
    for layer in range(config["num_hidden_layers"]):
        for half, shape in (("a", (4, width)), ("b", (width, 4))):
            values = random.normal(0, 0.5, shape).astype("float32")
            writer.add_tensor(f"blk.{layer}.attn_output.weight.lora_{half}", values)


def write(path, *parts):
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft, config = path.with_suffix(".part"), json.loads(fetch("config.json"))
    writer = gguf.GGUFWriter(draft, "llama")
    for add in parts:
        add(writer, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    draft.replace(path)


if __name__ == "__main__":
    model = Path(sys.argv[1])
    write(model, add_shape, add_tokenizer, add_tensors)
    write(model.with_stem(f"{model.stem}-adapter"), add_adapter)
