"""Text to vectors, by all-MiniLM-L6-v2. The sample's vectors are shipped; others need the model."""

import base64
import hashlib
import json
import logging
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agentlib.errors import AgentError, ModelError, UsageError
from agentlib.plumbing import settings
from agentlib.plumbing.cancelling import check_cancelled
from agentlib.plumbing.files import damaged, read_json
from agentlib.plumbing.text import encodable

MODEL, REPOSITORY = "all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # The one that made the shipped vectors.
FILES = ("tokenizer.json", "onnx/model.onnx")
DIMENSIONS, MOST_TOKENS = 384, 256
SHIPPED = settings.DATA / "documents" / "vectors.json"
KIND, VERSION = "vector file", 1
KEPT_VERSION = 1  # Of the files that embed_and_keep writes.
MANY_PASSAGES = 200  # Enough to take some seconds.
MISSING = (
    'Search by meaning needs the embedder: pip install onnxruntime "tokenizers>=1", '
    "then call agentlib.documents.download_embedder() (91 MB)."
)

Vector = NDArray[np.float64]


class NoEmbedder(AgentError):
    """A text has no shipped vector, and the model that makes them is not on this computer."""


def embed(texts: Iterable[str]) -> Vector:
    """One row of 384 numbers for each text. Each row has length 1. It never uses the network."""
    if isinstance(texts, str):
        raise UsageError('embed takes a list of texts, as in embed(["some text"]).')
    known = read_vectors(SHIPPED)
    rows = [known[text] if text in known else compute(text) for text in texts]
    return np.array(rows).reshape(-1, DIMENSIONS)


def embed_and_keep(files: list[list[str]]) -> Vector:
    """Embed each file's passages, and keep the vectors on disk for as long as they are the same."""
    new = sum(len(texts) for texts in files if not _kept_path(texts).exists())
    if new >= MANY_PASSAGES:
        _load(_folder())  # Announce nothing that cannot be done.
        logging.getLogger(__name__).warning(
            "Preparing %s passages for search by meaning. This is done once, "
            "and takes about half a minute for each thousand.",
            f"{new:,}",
        )
    return np.vstack([_kept_vectors(texts) for texts in files], dtype=np.float64)


def _kept_path(texts: list[str]) -> Path:
    digest = hashlib.sha256(json.dumps([REVISION, texts]).encode()).hexdigest()
    return settings.cache() / "vectors" / f"v{KEPT_VERSION}-{digest[:32]}.npz"


def _kept_vectors(texts: list[str]) -> NDArray[np.float32]:
    path = _kept_path(texts)
    with suppress(Exception), path.open("rb") as file:  # It may be missing, or fail its checksum.
        return np.asarray(np.load(file)["vectors"], np.float32).reshape(len(texts), DIMENSIONS)
    vectors = embed(texts).astype(np.float32)
    with suppress(OSError):  # A full or read-only disk only makes the next start slow.
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(path, vectors=vectors)
    return vectors


def compute(text: str) -> Vector:
    """Run the model, which gives a vector for each token, and take their mean."""
    check_cancelled()
    tokenizer, session = _load(_folder())
    ids = np.array([tokenizer.encode(encodable(text)).ids], dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
    return _unit(session.run(None, inputs)[0][0].mean(axis=0))


def download_embedder() -> None:
    """Fetch the model (91 MB) from the Hugging Face hub, unless it is here already."""
    from huggingface_hub import hf_hub_download

    try:
        for name in FILES:
            if not (_folder() / name).is_file():
                hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=_folder())
    except Exception as error:
        raise ModelError(f"Cannot download {REPOSITORY}: {error}") from None


@cache
def read_vectors(path: Path) -> dict[str, Vector]:
    body = read_json(path, KIND, VERSION)
    try:
        if body["model"] != MODEL:
            raise damaged(path, f"{KIND} from {MODEL}")
        return {
            text: _unit(np.frombuffer(base64.b64decode(packed), "<f2").reshape(DIMENSIONS))
            for text, packed in body["vectors"].items()
        }
    except (KeyError, AttributeError, TypeError, ValueError):
        raise damaged(path, KIND) from None


def _unit(numbers: NDArray[Any]) -> Vector:
    vector = numbers.astype(np.float64)
    return vector / float(np.linalg.norm(vector))


def _folder() -> Path:
    return settings.cache() / "weights" / MODEL


@cache
def _load(folder: Path) -> tuple[Any, Any]:
    if not all((folder / name).is_file() for name in FILES):
        raise NoEmbedder(MISSING)
    try:
        from onnxruntime import InferenceSession, SessionOptions
        from tokenizers import Tokenizer, Truncation
    except ImportError:
        raise NoEmbedder(MISSING) from None
    options = SessionOptions()
    # Otherwise its idle threads spin, and take the processor from a local model.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        tokenizer = Tokenizer.from_file(str(folder / FILES[0]))
        session = InferenceSession(str(folder / FILES[1]), options, ["CPUExecutionProvider"])
    except Exception:  # onnxruntime's errors have no other base.
        raise ModelError(f"{folder} is damaged. Delete it, and download it again.") from None
    tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_TOKENS)
    return tokenizer.compile(), session
