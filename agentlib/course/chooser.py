"""Lesson 00's form for choosing a model."""

import re
from functools import partial
from typing import Any

import ipywidgets as w
from markupsafe import Markup

from agentlib.course.doctor import served_models
from agentlib.course.model_choice import ModelChoice, saved_address, saved_id
from agentlib.display.background import Job, Progress
from agentlib.display.controls import button, classed, guarded, panel, row, show
from agentlib.display.view import Static, note, table
from agentlib.errors import AgentError, UsageError
from agentlib.models import local
from agentlib.models.providers import DEFAULT_IDS, connect
from agentlib.plumbing.env_file import save_settings
from agentlib.plumbing.settings import setting

# For each kind of model: what it is called, what it costs, and what it needs.
KINDS = {
    "replay": ("Our recordings", "Free", "They need nothing, but fit only the lessons."),
    "local": (
        "The local model",
        "Free",
        "It needs one download of 1.9 GB, and 4 GB of free memory.",
    ),
    "ollama": ("Ollama", "Free", "It needs the app from ollama.com, running, and a model."),
    "gemini": ("Gemini", "A free tier", "It needs a key from aistudio.google.com."),
    "openai": ("OpenAI", "Paid", "It needs a key from platform.openai.com."),
    "anthropic": ("Anthropic", "Paid", "It needs a key from platform.claude.com."),
    "compatible": ("Another server", "Varies", "It needs an address, as from your teacher."),
}
HOSTED = ("gemini", "openai", "anthropic")
STYLE = """<style>
.al-panel .al-chooser { gap: 8px; padding: 14px 16px; }
.al-panel .al-chooser > .widget-inline-hbox > .widget-label { width: 84px; flex: none; }
.al-panel .al-chooser > .widget-html > .widget-label { display: none; }
.al-panel .al-chooser > .widget-html:has(.widget-html-content:empty) { display: none; }
.al-panel .al-chooser > .widget-text { width: 100%; max-width: 520px; }
.al-panel .al-chooser input { border-radius: 6px; }
</style>"""
PASTE = "Paste it here, or leave this empty to use the one in .env"


class Chooser(Static):
    """The notebook's saved copy is a table of the choices, the same on every computer."""

    def __init__(self) -> None:
        rows = [dict(zip(("Who replies", "Cost", "Notes"), k, strict=True)) for k in KINDS.values()]
        saved_copy = table(rows, "Run this cell to choose a model")
        super().__init__(saved_copy.html(), saved_copy.text())
        self.key = ""

        options = [(f"{name} ({cost.lower()})", kind) for kind, (name, cost, _) in KINDS.items()]
        self.kind = w.Dropdown(options=options, description="Who replies")
        self.pulled = w.Dropdown(description="Model")
        self.model_id, self.address = _box(w.Text, "Model"), _box(w.Text, "Address")
        self.address.placeholder = "http://192.168.1.20:8080/v1"
        self.key_box = _box(w.Password, "Key")
        self.about, self.message = w.HTML(), w.HTML()
        self.job = Job(self.message, self._update, cancelled="Cancelled. Nothing was saved.")
        self.go = button("Save", guarded(self._start, self.message), primary=True)
        self.inputs = [self.kind, self.pulled, self.model_id, self.address, self.key_box]
        for each in self.inputs:
            each.layout.margin = "0"
        actions = row(self.go, self.job.status)
        form = w.VBox([self.kind, self.about, *self.inputs[1:], actions, self.message])
        self.panel = panel(classed(form, "al-form", "al-chooser"))
        self.panel.children[0].value += STYLE

        guarded(self._arrange, self.message)()
        self.kind.observe(lambda _: guarded(self._arrange, self.message)(), "value")
        self.key_box.observe(self._take_key, "value")
        guarded(self._show_current, self.message)()

    def widget(self) -> Any:
        return self.panel

    def _show_current(self) -> None:
        if (kind := setting("AGENTLIB_MODEL").partition(":")[0]) in KINDS:
            self.kind.value = kind

    def _take_key(self, _: object) -> None:
        """A widget's value can be saved in the notebook, so the key leaves it as it arrives."""
        if typed := self.key_box.value:
            self.key, self.key_box.value = typed.strip(), ""
            self.key_box.placeholder = "Received, and kept out of the notebook"

    def _arrange(self) -> None:
        """Show the boxes that this kind of model needs, and forget another kind's key."""
        kind = self.kind.value
        self.key, self.key_box.placeholder = "", PASTE
        self.model_id.value = saved_id(kind) or (DEFAULT_IDS[kind] if kind in HOSTED else "")
        self.model_id.placeholder = "As its server names it"
        if kind == "compatible":
            self.address.value = self.address.value or saved_address()
        for box in self.model_id, self.key_box:
            show(box, kind in (*HOSTED, "compatible"))
        show(self.address, kind == "compatible")
        self.pulled.options = ()
        if kind == "ollama":
            self._list_ollama()
        self._update()

    def _update(self) -> None:
        """Say what the button will do, and lock the form while it does so."""
        kind = self.kind.value
        about, action = KINDS[kind][2], "Save" if kind == "replay" else "Try it and save"
        if kind in HOSTED:
            about += " Trying it sends one short question."
        elif kind == "ollama" and not self.pulled.options:
            action = "Look for its models"
        elif kind == "local" and local.ready():
            about = "SmolLM3-3B is on this computer. Its first reply takes a while, as it loads."
        elif kind == "local":
            about, action = local.obstacle() or local.offer(), "Download it, try it and save"
        self.about.value, self.go.description = str(Markup.escape(about)), action
        show(self.pulled, self.pulled.options)
        for each in [*self.inputs, self.go]:
            each.disabled = self.job.running

    def _list_ollama(self) -> None:
        def offer(names: list[str] | None) -> None:
            if not names:
                raise UsageError("Ollama has no models. In a terminal, run `ollama pull qwen3`.")
            self.pulled.options = names
            self.pulled.value = saved_id("ollama") if saved_id("ollama") in names else names[0]

        self.job.start(lambda _: served_models(connect("ollama")), offer)

    def _start(self) -> None:
        if self.job.running:  # A second click.
            return
        if self.kind.value == "ollama" and not self.pulled.options:
            self._list_ollama()
        else:
            choice = self._choice()
            self.job.start(partial(self._try, choice), partial(self._save, choice))
        self._update()

    def _choice(self) -> ModelChoice:
        kind, model_id = self.kind.value, self.model_id.value.strip()
        if kind == "ollama":
            return ModelChoice(kind, self.pulled.value)
        address = self.address.value.strip() if kind == "compatible" else ""
        if kind == "compatible" and not (address and model_id):
            raise UsageError("Fill in the model and the address.")
        return ModelChoice(kind, model_id, address, self.key)

    def _try(self, choice: ModelChoice, progress: Progress) -> str:
        if choice.kind == "local" and not local.ready():
            local.download(self.job.downloaded)
        progress("Asking the model to say hello")
        try:
            return choice.attempt()
        except AgentError as error:
            raise AgentError(_in_the_forms_words(str(error))) from None

    def _save(self, choice: ModelChoice, reply: str) -> None:
        path = save_settings(choice.settings())
        lines = [
            f"Your model is now {choice.name}. Run a lesson's cell again to use it.",
            f"It said: {reply:.200}" if reply else "",
            f"The setting is in {path.parent.name}/{path.name}.",
        ]
        self.message.value = note("\n".join(filter(None, lines)), "answer", "Saved").html()


def _in_the_forms_words(error: str) -> str:
    """A model's error names options and settings. Whoever uses this form has only its boxes."""
    ours, server_said, theirs = error.partition(" The server said: ")
    cause, *cures = re.split(r"(?<=\.) (?=[A-Z])", ours)
    cures = [cure for cure in cures if not re.search(r"get_model|\.env|AGENTLIB_[^T]", cure)]
    if not cures and "key" in cause:
        cures = ["Paste it into the Key box."]
    text = " ".join([cause, *cures]) + server_said + theirs
    text = text.replace("api_key", "the Key box").replace("base_url", "the Address")
    return re.sub("^the", "The", text)


def _box(kind: Any, label: str) -> Any:
    # Sent once, on leaving the box, so that no part of a key is ever a widget's value for long.
    return kind(description=label, continuous_update=False)
