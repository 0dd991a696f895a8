"""What happens inside a sub-agent, or in a compaction, can be seen and acted on from the top."""

from playwright.sync_api import expect

from tests.browser.test_stepper import SETUP

TEAM = """
def boss_of(clerk):
    replies = [Call("clerk", {"question": "See to the bill."}), "The clerk has seen to it."]
    model = get_model("scripted", replies=replies)
    return Agent(model, [clerk.as_tool("clerk", "Pays bills.")], "native")
"""


def test_a_childs_pause_reaches_the_parents_buttons_and_its_run_opens_in_the_step(lab):
    clerk = 'agent(Call("pay", {"pounds": 5}), "It is settled.", style="native")'
    notebook = lab.run(SETUP, TEAM, f'boss_of({clerk}).run("Go")')
    notebook.shows("Inside clerk: pay(pounds=5) needs your approval")
    notebook.lacks("paid 5")
    notebook.button("Approve").click()
    notebook.shows("The clerk has seen to it.")
    if (back := notebook.button("← Back")).is_enabled():
        back.click()
    notebook.lacks("paid 5")
    notebook.text("That agent's own run").click()
    notebook.shows("paid 5")


def test_a_childs_miss_is_answered_in_the_childs_style(lab):
    notebook = lab.run(SETUP, TEAM, 'boss_of(Agent(Replay("nothing"), [add])).run("Go")')
    notebook.shows("Not recorded")
    notebook.button("Be the model").click()
    expect(notebook.outputs.locator(".al-form")).to_contain_text("QUESTION: See to the bill.")
    notebook.outputs.get_by_label("The model's reply").fill("FINAL ANSWER: Nothing is owed.")
    notebook.button("Send the reply").click()
    notebook.shows("Nothing is owed.")


def test_a_summary_is_shown_in_its_step_and_in_a_saved_copy(lab):
    cell = 'agent(*SUM[:2], "One and two made three.", SUM[2], max_context=100).run("Add them")'
    notebook = lab.run(SETUP, cell)
    notebook.shows("sums up older steps")
    for step in (2, 3):
        notebook.button("Next →").click()
        notebook.shows(f"Step {step} of 3")
    notebook.shows("One and two made three.")
    notebook.shows("this summary is sent in place of the older steps")
    notebook.save_and_reload()
    notebook.shows("One and two made three.")
