"""A LoRA adapter: a small file of trained changes to the model's weights."""

from dataclasses import dataclass
from pathlib import Path

from agentlib.errors import FileError, UsageError
from agentlib.models.local import weights
from agentlib.plumbing.settings import setting

# The adapter that the built-in model uses when you name none. None means the base model.
DEFAULT_ADAPTER: Path | None = None
LARGEST = 1e9  # Bytes. A larger file is a whole model.


@dataclass(frozen=True)
class Adapter:
    file: Path
    digest: str  # It tells this file from one that was trained again under the same name.

    @classmethod
    def open(cls, file: str | Path) -> "Adapter":
        if not isinstance(file, str | Path):
            raise UsageError(f"adapter must be a file's path or None, and it is {file!r:.20}.")
        file = Path(file).expanduser().absolute()
        weights.check_format(file, "adapter")
        if file.stat().st_size > LARGEST:
            raise FileError(f'{file} is too large for an adapter. For a model, use "local:FILE".')
        return cls(file, weights.file_hash(file)[:8])

    def __str__(self) -> str:
        return f"{self.file.stem}-{self.digest}"


def default_adapter(model_file: Path) -> str | Path | None:
    """The one that AGENTLIB_LOCAL_ADAPTER names, or else ours if this is the built-in model."""
    if chosen := setting("AGENTLIB_LOCAL_ADAPTER"):
        return None if chosen.lower() == "none" else chosen
    return DEFAULT_ADAPTER if model_file.stem == weights.NAME else None
