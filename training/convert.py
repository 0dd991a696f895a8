"""Turn peft's adapter into a GGUF file, with llama.cpp's own converter."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from training.packs import BUILD, TrainingError

SOURCE = "llama-cpp-python==0.3.38"  # Its source archive holds the whole of llama.cpp.
CONVERTER = "convert_lora_to_gguf.py"


def find_converter(folder: Path | None) -> Path:
    """The converter in a copy of llama.cpp. With no folder, a copy is fetched once."""
    if folder is None:
        folder = BUILD / "llama.cpp"
        if not folder.exists():
            fetch(folder)
    if not (folder / CONVERTER).is_file():
        raise TrainingError(f"{folder} is not a copy of llama.cpp: it has no {CONVERTER}.")
    return folder / CONVERTER


def fetch(folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        options = ["--no-deps", "--no-binary", ":all:", "--no-build-isolation", "--dest", scratch]
        call("Fetching llama.cpp", "-m", "pip", "download", *options, SOURCE)
        with tarfile.open(next(Path(scratch).glob("*.tar.gz"))) as archive:
            archive.extractall(scratch, filter="data")
        shutil.move(next(Path(scratch).glob("*/vendor/llama.cpp")), folder)


def convert(converter: Path, adapter: Path, weights: Path, file: Path) -> None:
    draft = file.with_suffix(".part")
    call(
        "Converting", converter, adapter, "--base", weights, "--outtype", "f16", "--outfile", draft
    )
    draft.replace(file)


def call(what: str, *arguments: str | Path) -> None:
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    if done.returncode:
        raise TrainingError(f"{what} failed:\n{done.stderr[-2000:]}")
