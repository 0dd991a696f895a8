"""A LoRA adapter: a small file of trained changes to the model's weights."""

from dataclasses import dataclass
from pathlib import Path

from agentlib.errors import FileError, UsageError
from agentlib.models.local import weights
from agentlib.plumbing.settings import DATA, setting

OURS = DATA / "adapter" / "agent.gguf"  # training/README.md says how it was made.
LARGEST = 1e9  # Bytes. A larger file is a whole model.


@dataclass(frozen=True)
class Adapter:
    file: Path
    digest: str  # It tells this file from one that was trained again under the same name.

    @classmethod
    def open(cls, file: str | Path) -> "Adapter":
        if not isinstance(file, str | Path):
            raise UsageError(f"adapter must be a path, 'ours' or None, and it is {file!r:.20}.")
        file = OURS if file == "ours" else Path(file).expanduser().absolute()
        weights.check_format(file, "adapter")
        if file.stat().st_size > LARGEST:
            raise FileError(f'{file} is too large for an adapter. For a model, use "local:FILE".')
        return cls(file, weights.file_hash(file)[:8])

    def __str__(self) -> str:
        return f"{self.file.stem}-{self.digest}"


def default_adapter() -> str | None:
    """The one that AGENTLIB_LOCAL_ADAPTER names. None means the base model."""
    chosen = setting("AGENTLIB_LOCAL_ADAPTER")
    return None if chosen.lower() in ("", "none") else chosen


def name() -> str:
    """What the replies of `get_model("local")` are named. This needs no download."""
    file = default_adapter()
    return f"local:{weights.NAME}" + (f"+{Adapter.open(file)}" if file else "")
