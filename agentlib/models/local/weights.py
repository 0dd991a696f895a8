"""The model's file: where it is kept, and how it is downloaded and checked."""

import hashlib
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from agentlib.errors import FileError, ModelError
from agentlib.models.providers.failures import BAD_PROXY, PROXY, class_names, first_match
from agentlib.plumbing import settings
from agentlib.plumbing.cancelling import check_cancelled

NAME = "SmolLM3-Q4_K_M"
HUB, REPOSITORY = "https://huggingface.co", "ggml-org/SmolLM3-3B-GGUF"
REVISION = "4965cb60b150737b68a0408c36aeefb65078f894"
SHA256 = "8334b850b7bd46238c16b0c550df2138f0889bf433809008cc17a8b05761863e"
SIZE = 1_916_000_000  # Bytes, near enough to ask for consent and to check the disk.
AGAIN = "What has arrived is kept, and trying again carries on from there."
BLOCKED = "Your network may block it, or want you to sign in first."
WHY_NOT = {  # Why a download failed, by its HTTP status and its error's `class_names`.
    PROXY: BAD_PROXY,
    "^429": "{hub} is limiting downloads from your network. Wait a few minutes, or set HF_TOKEN in "
    ".env to the token of a free account. " + AGAIN,
    "^5": "{hub} has a fault (HTTP {status}). Wait a few minutes. " + AGAIN,
    "^[1-4]": "{hub} did not send the model (HTTP {status}). Check any HF_TOKEN. " + BLOCKED,
    "": "Cannot reach {hub}, or the download broke off. Check your connection. " + AGAIN,
}

Progress = Callable[[int, int], None]  # Called with the bytes so far, and the bytes in all.


def path() -> Path:
    """The copy that came in a teacher's offline folder, or else where a download goes."""
    brought = settings.DATA.parent / "weights" / f"{NAME}.gguf"
    return brought if brought.is_file() else settings.cache() / "weights" / brought.name


def hub() -> str:
    return settings.setting("HF_ENDPOINT").rstrip("/") or HUB


def remaining() -> int:
    """About how many bytes are still to be downloaded."""
    if path().is_file():
        return 0
    part = path().with_suffix(".part")
    return max(1, SIZE - (part.stat().st_size if part.exists() else 0))


def check_format(file: Path, kind: str = "model") -> None:
    try:
        with file.open("rb") as opened:
            start = opened.read(4)
    except OSError as error:
        raise FileError(f"Cannot read the {kind} {file}: {error.strerror}.") from None
    if start != b"GGUF":
        raise FileError(f"{file} is damaged, or the {kind} is not in the GGUF format.")


def check_hash() -> None:
    if file_hash(path()) != SHA256:
        raise FileError(
            f"{path()} is damaged: its SHA-256 is not the model's. Delete it, then copy it again "
            "or run `agentlib local download`."
        )


def fetch(progress: Progress) -> None:
    """Download what is missing. The file gets its name only once its hash is right."""
    target, part = path(), path().with_suffix(".part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock"), timeout=0):
            if target.is_file():
                return
            _append(part, progress)
            if file_hash(part) != SHA256:
                part.unlink()
                raise ModelError(
                    "The download does not have the model's SHA-256, so it was deleted. Try "
                    "again, on another network if that fails too."
                )
            part.replace(target)
    except Timeout:
        raise ModelError("Another notebook or terminal is downloading the local model.") from None
    except OSError as error:
        raise FileError(f"Cannot write {part}: {error.strerror}. {AGAIN}") from None


def _append(part: Path, progress: Progress) -> None:
    """`hf_hub_download` throws away a download that was interrupted, so this calls its parts."""
    import httpx2
    from huggingface_hub import constants, file_download
    from huggingface_hub.utils.tqdm import silent_tqdm

    class ReportingFile(io.BufferedWriter):
        def write(self, chunk: Any) -> int:
            before, written = self.tell(), super().write(chunk)
            if 100 * before // total != 100 * self.tell() // total:  # Once for each percent.
                progress(self.tell(), total)
            check_cancelled()
            return written

    constants.DOWNLOAD_CHUNK_SIZE = 2**18  # Its own 10 MB would make Cancel slow on bad wifi.
    constants.HF_HUB_DISABLE_TELEMETRY = True  # Or it asks huggingface.co, even with a mirror.
    url = file_download.hf_hub_url(REPOSITORY, f"{NAME}.gguf", revision=REVISION, endpoint=hub())
    # As with any key, a mirror gets the token only if both were set in the same place.
    together = settings.in_environment("HF_TOKEN") == settings.in_environment("HF_ENDPOINT")
    token = (settings.setting("HF_TOKEN") if hub() == HUB or together else "") or False
    try:
        about = file_download.get_hf_file_metadata(url, token, endpoint=hub(), retry_on_errors=True)
        if about.commit_hash is None:
            raise ModelError(f"{hub()} did not send the model. {BLOCKED}")
        check_cancelled()
        with ReportingFile(io.FileIO(part, "ab")) as file:
            total = about.size or SIZE
            progress(file.tell(), total)
            file_download.http_get(
                url,
                file,
                resume_size=file.tell(),
                expected_size=about.size,
                headers={"Authorization": f"Bearer {token}"} if token else {},
                tqdm_class=silent_tqdm,
            )
    except (httpx2.HTTPError, httpx2.InvalidURL, ImportError, ValueError) as error:
        status = getattr(getattr(error, "response", None), "status_code", 0)
        why = first_match(WHY_NOT, f"{status} {class_names(error)}", hub=hub(), status=status)
        raise ModelError(f"{why} The lessons still run on their recordings.") from None


def file_hash(file: Path) -> str:
    try:
        with file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
    except OSError as error:
        raise FileError(f"Cannot read the model {file}: {error.strerror}.") from None
