"""What you do in a stepper is saved, and is there when its cell runs again."""

from datetime import date

from agentlib import Agent, Reply, get_model
from agentlib.display import kernel, on_screen, variations, view_of
from agentlib.models import Scripted
from agentlib.models.replay import Replay

ADD, PAY = "ACTION: add(a=1, b=2)", "ACTION: pay(pounds=5)"


def reply(view, text):
    view["The model's reply"].value = text
    view["Send"].click()


def edit(view, text):
    view["Edit the observation"].click()
    view["What the model is told"].value = text
    view["Run on"].click()


def test_a_played_run_comes_back_on_another_day_and_goes_on(agent, screen, cell, ran, tmp_path):
    def run_the_cell(day):
        return screen(agent(model=Replay(tmp_path), clock=date(2027, 1, day)).run("Sum"))

    view = run_the_cell(1)
    view["Be the model"].click()
    reply(view, ADD)
    for day in 2, 3:
        view = run_the_cell(day)
        assert "your earlier work" in view.text and "add(a=1, b=2) → 3" in view.text
    reply(view, "ACTION: add(a=3, b=4)")
    assert "Your turn" in view.text and ran == [(1, 2), (3, 4)]
    view = run_the_cell(4)
    reply(view, "FINAL: Seven")
    assert "Seven" in view.text and view["Showing"].label == "Earlier run 1"


def test_starting_again_loses_nothing(agent, screen, cell):
    def run_the_cell():
        return screen(agent(model=get_model("human")).run("Sum"))

    reply(run_the_cell(), "FINAL: First try")
    view = run_the_cell()
    view["Start again"].click()
    reply(view, "FINAL: Second try")
    view = run_the_cell()
    assert "Second try" in view.text and "First try" not in view.text
    view["Showing"].label = "Earlier run 1"
    assert "First try" in view.text


def test_every_edit_is_kept_whichever_version_is_in_view(agent, screen, cell):
    def run_the_cell():
        return view_of(agent(ADD, "FINAL: Three", "FINAL: Forty", "FINAL: Fifty").run("Sum"))

    view = screen(shown := run_the_cell())
    for text in "40", "50":
        edit(view, text)
        view["Showing"].index = 0
    for saved in shown.html(), shown.text():
        assert all(answer in saved for answer in ("Three", "Forty", "Fifty"))
    view = screen(run_the_cell())
    view["Showing"].index = 2
    assert "Fifty" in view.text and "Three" in view.text and len(view["Showing"].options) == 3


def test_a_live_models_new_run_is_shown_and_the_old_one_is_in_the_menu(agent, screen, cell):
    class Live(Scripted):
        live = True

        def complete(self, request):
            return Reply(super().complete(request).text)

    edit(screen(agent(model=Live([ADD, "FINAL: Three", "FINAL: Forty"])).run("Sum")), "40")
    view = screen(agent(model=Live(["FINAL: Afresh"])).run("Sum"))
    assert "Afresh" in view.text and "This is a new run" in view.text
    view["Showing"].index = 1
    assert "Forty" in view.text and "Three" in view.text and "Afresh" not in view.text


def test_a_changed_cell_starts_clean_and_its_old_work_is_not_erased(agent, screen, cell):
    def run_the_cell(question="Sum", **options):
        return screen(agent(model=get_model("human"), **options).run(question))

    reply(run_the_cell(), "FINAL: Mine")
    for view in run_the_cell("Another"), run_the_cell(instructions="Be brief."):
        assert "earlier work" not in view.text
        reply(view, "FINAL: Other")
    assert "Mine" in run_the_cell().text


def test_damaged_work_is_named_and_not_written_over(agent, screen, cell, tmp_path):
    reply(screen(agent(model=get_model("human")).run("Sum")), ADD)
    (state,) = tmp_path.rglob("state.json")
    state.write_text("{")
    view = screen(agent(model=get_model("human")).run("Sum"))
    assert "state.json is damaged" in view.text
    reply(view, "FINAL: Still works")
    assert "Still works" in view.text and state.read_text() == "{"


def test_on_screen_gives_the_run_after_its_approval(agent, screen):
    run = agent(PAY, "FINAL: Paid").run("Pay")
    assert on_screen(run) is run
    screen(run)["Approve"].click()
    assert on_screen(run).answer == "Paid" and run.stop_reason == "paused"


def test_on_screen_follows_the_stepper_that_was_last_used(agent, screen):
    run = agent(PAY, "FINAL: Paid").run("Pay")
    first, _ = screen(run), screen(run)
    first["Approve"].click()
    assert on_screen(run).answer == "Paid"


def test_data_that_the_cell_no_longer_reads_does_not_come_back_into_the_notebook(screen, cell):
    def run_the_cell(contents):
        def read() -> str:
            """Read the file."""
            return contents

        model = Scripted(["ACTION: read()", "FINAL: Read", "FINAL: Edited"])
        return view_of(Agent(model, [read]).run("Read it"))

    edit(screen(run_the_cell("My salary")), "My salary, doubled")
    for _ in range(2):
        view = screen(shown := run_the_cell("An example"))
        view["Showing"].index = 1
        assert "My salary" in view.text
        view["Showing"].index = 0
        assert "My salary" not in shown.html() + shown.text()


def test_each_choice_of_variations_keeps_its_own_work(agent, screen, cell):
    def run_the_cell():
        you = get_model("human")
        return screen(variations(lambda size: agent(model=you).run("Sum"), you, size=[1, 2]))

    view = run_the_cell()
    reply(view, "FINAL: Small")
    view["Size"].index = 1
    assert "Small" not in view.text
    reply(view, "FINAL: Large")
    view = run_the_cell()
    assert "Small" in view.text
    view["Size"].index = 1
    assert "Large" in view.text


def test_alike_runs_in_one_cell_keep_their_own_work(agent, screen, cell, monkeypatch):
    def run_the_cell(message_id):
        monkeypatch.setattr(kernel, "message_id", lambda: message_id)
        return [screen(agent(model=get_model("human")).run("Sum")) for _ in range(2)]

    first, second = run_the_cell("one")
    reply(first, "FINAL: Upper")
    reply(second, "FINAL: Lower")
    first, second = run_the_cell("two")
    assert "Upper" in first.text and "Lower" in second.text
