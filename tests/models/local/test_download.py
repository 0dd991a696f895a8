import io
import shutil
import sys
from types import SimpleNamespace

import psutil
import pytest
from filelock import FileLock
from huggingface_hub import close_session
from typer.testing import CliRunner

from agentlib import get_model
from agentlib.cli import app
from agentlib.course import doctor
from agentlib.course.recording import Recorder, _live_settings
from agentlib.errors import AgentError, FileError, ModelError, UsageError
from agentlib.models import local
from agentlib.models.local import adapter, runtime, server, weights
from agentlib.plumbing.cancelling import Cancelled, CancelToken
from workshop.offline import copy_weights


@pytest.fixture(autouse=True)
def able(monkeypatch, tmp_path):
    """A computer that could run the model, whatever this one is like."""
    machine = SimpleNamespace(total=8e9, available=6e9, free=50e9, wheel=True)
    monkeypatch.setattr(runtime, "installed", lambda: machine.wheel)
    machine.package = tmp_path / "packages" / "xllamacpp.py"
    machine.package.parent.mkdir()
    machine.package.touch()
    monkeypatch.setenv("PYTHONPATH", str(machine.package.parent))
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # The pauses between retries.
    monkeypatch.setattr(psutil, "virtual_memory", lambda: machine)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: machine)
    return machine


def typed(monkeypatch, text):
    keyboard = io.StringIO(text)
    keyboard.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", keyboard)


def test_nothing_is_fetched_without_a_yes_that_names_the_size(hub, monkeypatch, capsys):
    with pytest.raises(ModelError, match="1.9 GB.*nobody here to ask.*agentlib local download"):
        get_model("local")
    for answer in ("n\n", "\n"):
        typed(monkeypatch, answer)
        with pytest.raises(ModelError, match="Nothing was downloaded"):
            get_model("local")
        assert "1.9 GB" in capsys.readouterr().err
    assert hub.starts == [] and not local.ready()

    typed(monkeypatch, " Yes\n")
    assert get_model("local").name == get_model("local:SmolLM3-Q4_K_M").name
    assert weights.path().read_bytes() == hub.file and local.ready()
    assert hub.starts == [0] and capsys.readouterr().out == ""


@pytest.mark.parametrize(("resumes", "start"), [(True, 2**18), (False, 0)])
def test_a_broken_download_carries_on(hub, resumes, start):
    hub.breaks_after = 300_000
    with pytest.raises(ModelError, match="broke off.*carries on"):
        local.download()
    assert not local.ready() and local.offer().startswith("The rest of")

    hub.signs_in = True
    with pytest.raises(ModelError, match="sign in"):
        local.download()

    hub.signs_in, hub.breaks_after, hub.resumes, seen = False, None, resumes, []
    assert local.download(lambda *counts: seen.append(counts)).read_bytes() == hub.file
    assert hub.starts[-1] == start and seen[-1] == (len(hub.file), len(hub.file))


def test_a_download_that_was_cancelled_at_its_last_byte_is_finished(hub):
    def cancel(done, total):
        if done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        local.download(cancel)
    assert local.download().read_bytes() == hub.file and hub.starts == [0]


def test_a_file_with_another_hash_is_never_kept(hub):
    hub.file = hub.file[:-1] + b"!"
    with pytest.raises(ModelError, match="SHA-256"):
        local.download()
    assert [*weights.path().parent.glob("*.gguf"), *weights.path().parent.glob("*.part")] == []


def test_two_downloads_do_not_write_one_file(hub):
    weights.path().parent.mkdir(parents=True)
    with FileLock(weights.path().with_suffix(".lock")), pytest.raises(ModelError, match="Another"):
        local.download()


def test_no_network(hub):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(ModelError, match="Cannot reach .*127.0.0.1.*recordings"):
        local.download()


@pytest.mark.parametrize(
    ("lack", "says"),
    [
        ({"total": 2e9}, "needs about 4 GB of memory"),
        ({"free": 1e9}, "needs 1.9 GB in .* 1.0 GB is free"),
        ({"wheel": False}, "xllamacpp, which is not installed"),
    ],
)
def test_a_computer_that_cannot_have_it_is_told_before_it_is_asked(hub, able, lack, says):
    vars(able).update(lack)
    with pytest.raises(ModelError, match=says):
        get_model("local")
    assert hub.starts == [] and local.obstacle() in doctor.check_local()


def test_too_little_free_memory_to_load(hub, able):
    local.download()
    able.available = able.total = 1000
    with pytest.raises(ModelError, match="too little memory"):
        get_model("local")("Hi")


def test_a_damaged_copy_is_named_and_left_alone(hub, tmp_path):
    local.download().write_bytes(b"GGUF, but no more")
    for use in (
        lambda: get_model("local")("Hi"),
        doctor.check_local,
        lambda: copy_weights(tmp_path),
    ):
        with pytest.raises(FileError, match="is damaged"):
            use()
    assert weights.path().read_bytes() == b"GGUF, but no more"


def test_another_file_must_exist_and_be_a_model(tmp_path):
    with pytest.raises(FileError, match="Cannot read the model .*mine.gguf"):
        get_model(f"local:{tmp_path / 'mine.gguf'}")
    (tmp_path / "mine.gguf").write_text("<html>")
    with pytest.raises(FileError, match="model is not in the GGUF format"):
        get_model(f"local:{tmp_path / 'mine.gguf'}")
    with pytest.raises(UsageError, match="no option base_url"):
        get_model("local", base_url="http://localhost")


def test_smollm3_gets_our_template_and_a_name_with_no_path(tmp_path):
    for name, ours in (("SmolLM3-Q8_0", True), ("other", False)):
        (file := tmp_path / f"{name}.gguf").write_bytes(b"GGUF")
        model = get_model(f"local:{file}")
        assert model.name == f"local:{name}" and tmp_path.name not in repr(model.settings)
        assert ("<tool_call>" in server.Server(file).template) == ours


def test_the_offline_folder_carries_the_weights(hub, tmp_path):
    downloaded = local.download()
    (tmp_path / "course").mkdir()
    copy_weights(tmp_path / "course")
    downloaded.unlink()
    assert get_model("local").file.parent == tmp_path / "course" / "weights"
    assert "is whole" in doctor.check_local() and hub.starts == [0]


def test_the_commands_and_the_doctor(hub):
    def run(*words):
        return CliRunner().invoke(app, ["local", *words])

    assert "agentlib local download" in run("status").output
    assert "nobody here to ask" in str(run("download").exception)
    with pytest.raises(AgentError, match="agentlib local download"):
        doctor.check_model("local")
    assert hub.starts == []
    assert "is whole" in run("download", "--yes").output
    assert str(weights.path()) in run("status").output
    assert "loads at its first request" in doctor.check_model("local")
    assert run("stop").output == "Nothing is loaded.\n"
    (stored := server.root() / "a" / "prompts" / "base-0.bin").parent.mkdir(parents=True)
    stored.touch()
    assert "deleted" in run("stop", "--forget").output and not stored.exists()


def test_a_cancelled_download_stops_and_keeps_what_came(hub):
    with CancelToken() as token, pytest.raises(Cancelled):
        local.download(lambda done, total: token.cancel())
    assert local.download().read_bytes() == hub.file and hub.starts == [0, 2**18]


def test_a_busy_hub_is_asked_again_with_the_token(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_madeup")
    hub.failures = [429] * 20
    with pytest.raises(ModelError, match="limiting downloads.*HF_TOKEN"):
        local.download()
    hub.failures = [429, 503]
    assert local.download().read_bytes() == hub.file and hub.tokens == {"Bearer hf_madeup"}


def test_a_mirror_from_elsewhere_gets_no_token(hub, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text("HF_TOKEN=hf_madeup")
    local.download()
    assert hub.tokens == {None}


def test_a_proxy_that_cannot_be_used_is_named(hub, monkeypatch):
    close_session()
    monkeypatch.setenv("all_proxy", f"socks4://127.0.0.1:{hub.server_port}")
    with pytest.raises(ModelError, match="The proxy in .*socks5://"):
        local.download()


def test_the_file_and_the_part_that_version_0_3_downloaded_are_used(hub):
    folder = weights.settings.cache() / "weights"
    folder.mkdir(parents=True)
    (folder / "SmolLM3-Q4_K_M.part").write_bytes(hub.file[:77])
    assert local.download() == folder / "SmolLM3-Q4_K_M.gguf" == get_model("local").file
    assert hub.starts == [77]


@pytest.mark.parametrize(
    ("error", "cure"),
    [
        ("DLL load failed while importing xllamacpp", "Visual C.. Redistributable"),
        ("libgomp.so.1: cannot open shared object file", "apt install libgomp1"),
        ("dlopen(xllamacpp.abi3.so, 0x0002): Symbol not found", "macOS 13.3"),
        ("Something else", "Use Ollama"),
    ],
)
def test_a_runtime_that_cannot_be_imported_is_found_before_the_download(hub, able, error, cure):
    able.package.write_text(f"raise ImportError({error!r})")
    with pytest.raises(ModelError, match=cure):
        local.download()
    assert hub.starts == []
    weights.path().parent.mkdir(parents=True)
    weights.path().write_bytes(hub.file)
    with pytest.raises(AgentError, match=cure):
        doctor.check_local()


def test_a_mac_finds_its_server_on_another_network(monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(sys, "platform", "darwin")
    at_home = server.root()
    monkeypatch.setattr("socket.gethostname", lambda: "dhcp-7.school.test")
    assert server.root() == at_home


def test_which_adapter_is_used_and_how_it_is_named(tmp_path, monkeypatch):
    def name(model=weights.NAME, **options):
        return get_model(f"local:{tmp_path / model}.gguf", **options).name.partition("+")[2]

    for stem in (weights.NAME, "mine"):
        (tmp_path / f"{stem}.gguf").write_text(f"GGUF {stem}")
    assert name(adapter="ours").startswith("agent-") and name(adapter=None) == name() == ""
    monkeypatch.setenv("AGENTLIB_LOCAL_ADAPTER", "None")
    assert name() == ""
    monkeypatch.setenv("AGENTLIB_LOCAL_ADAPTER", str(mine := tmp_path / "mine.gguf"))
    assert (first := name()) == name(adapter=mine) and first.startswith("mine-")
    mine.write_text("GGUF, trained again")
    assert name() != first
    with pytest.raises(FileError, match="Cannot read the adapter"):
        name(adapter=tmp_path / "lost.gguf")
    with pytest.raises(UsageError, match="adapter must be a path, 'ours' or None"):
        name(adapter=True)


def test_a_chosen_adapter_never_records_the_lessons(hub, monkeypatch):
    monkeypatch.setenv("AGENTLIB_LOCAL_ADAPTER", "ours")
    monkeypatch.setattr(weights.settings, "DATA", adapter.DATA)
    local.download()
    assert get_model("local").name == local.name() != get_model("local", adapter=None).name
    assert Recorder("local", "mine").live["AGENTLIB_LOCAL_ADAPTER"] == str(adapter.OURS)
    assert Recorder("local").live["AGENTLIB_LOCAL_ADAPTER"] == "none"


def test_the_recorder_hands_its_kernel_the_same_model_and_adapter(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for stem in ("model", "mine"):
        (tmp_path / f"{stem}.gguf").write_text(f"GGUF {stem}")
    monkeypatch.setenv("AGENTLIB_LOCAL_ADAPTER", "mine.gguf")
    name, handed = get_model("local:model.gguf").name, _live_settings("local:model.gguf", None)
    monkeypatch.chdir(tmp_path.parent)
    monkeypatch.setenv("AGENTLIB_LOCAL_ADAPTER", handed["AGENTLIB_LOCAL_ADAPTER"])
    assert "+mine-" in name and get_model(handed["AGENTLIB_RECORD_MODEL"]).name == name
