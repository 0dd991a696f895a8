"""The stepper and the debugger, used as a learner uses them."""

import ast

import pytest
from nbformat import read, v4, write
from playwright.sync_api import expect

from agentlib.display import compare, diagram, table, view_of

SETUP = '''
from pathlib import Path
from agentlib import Agent, Call, Reply, get_model, tool
from agentlib.display import compare, debug, diagram, variations, watch
from agentlib.messages import Usage
from agentlib.models.replay import Replay

def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b

@tool(needs_approval=True)
def pay(pounds: int) -> str:
    """Pay a bill."""
    return f"paid {pounds}"

def agent(*replies, **options):
    return Agent(get_model("scripted", replies=replies), [add, pay], **options)

SUM = [
    Reply("THOUGHT: First the small ones.\\nACTION: add(a=1, b=2)", usage=Usage(300, 20)),
    Reply("THOUGHT: Now the big one.\\nACTION: add(a=3, b=40)\\nOBSERVATION: 99",
          usage=Usage(350, 25)),
    Reply("THOUGHT: That is all.\\nFINAL ANSWER: It is 43.", usage=Usage(400, 10)),
]
'''


def fill(notebook, label, text):
    notebook.outputs.get_by_label(label).fill(text)


def tab_to(notebook, name):
    """Press Tab until the control with this text or label has the focus."""
    focused = "(document.activeElement.labels?.[0] ?? document.activeElement).textContent.trim()"
    for _ in range(25):
        if notebook.page.evaluate(focused) == name:
            return
        notebook.page.keyboard.press("Tab")
    pytest.fail(f"Tab never reached {name}")


@pytest.mark.parametrize("dark", [False, True])
def test_stepping_playing_and_looking_inside(lab, dark):
    notebook = lab.run(SETUP, 'agent(*SUM).run("What is 1 + 2 + 40?")', dark=dark)
    notebook.shows("It is 43.")
    notebook.shows("First the small ones.")
    notebook.button("Next →").click()
    notebook.shows("Now the big one.")
    notebook.lacks("First the small ones.")
    notebook.button("Request").click()
    notebook.shows("OBSERVATION: 3")
    notebook.button("Reply").click()
    notebook.shows("never used")
    notebook.button("Tokens").click()
    notebook.shows("step 2: 350 tokens read, 25 written")
    read = [bar.bounding_box() for bar in notebook.outputs.locator(".al-read").all()]
    assert len({bar["x"] for bar in read}) == 1
    assert [round(400 * bar["width"] / read[-1]["width"]) for bar in read] == [300, 350, 400]
    notebook.button("← Back").click()
    notebook.shows("step 1: 300 tokens read, 20 written")
    for _ in range(2):  # The second time, it starts again from the first step.
        notebook.button("Play").click()
        expect(notebook.button("Pause")).to_be_visible()
        notebook.shows("Step 3 of 3")
        expect(notebook.button("Play")).to_be_visible()
    frame = notebook.outputs.locator(".al-frame")
    assert frame.evaluate("frame => frame.scrollWidth <= frame.clientWidth")


def test_editing_makes_a_branch_and_keeps_the_original(lab):
    notebook = lab.run(SETUP, 'agent(*SUM, "FINAL ANSWER: It is 500.").run("Add them")')
    notebook.button("Next →").click()
    notebook.shows("Step 2 of 3")
    notebook.button("Edit the observation").click()
    fill(notebook, "What the model is told", "500")
    notebook.button("Run on from here").click()
    notebook.shows("Both runs are the same up to the end of step 1.")
    expect(notebook.text("It is 500.")).to_have_count(2)
    expect(notebook.text("It is 43.")).to_have_count(1)
    notebook.outputs.get_by_label("Showing").select_option(label="Original")
    notebook.lacks("It is 500.")
    notebook.shows("It is 43.")

    notebook.outputs.get_by_label("Showing").select_option(index=1)
    notebook.shows("Both runs are the same")
    notebook.save_and_reload()
    expect(notebook.text("It is 500.")).to_have_count(2)
    expect(notebook.text("It is 43.")).to_have_count(1)


def test_a_played_run_goes_on_after_a_save_a_reload_and_a_restart(lab):
    notebook = lab.run(SETUP, 'Agent(get_model("human"), [add]).run("What is 20 + 22?")')
    fill(notebook, "The model's reply", "ACTION: add(a=20, b=22)")
    notebook.button("Send the reply").click()
    notebook.shows("OBSERVATION: 42")
    notebook.save_and_reload()
    notebook.restart()
    notebook.run_all().shows("This is your earlier work")
    notebook.shows("add(a=20, b=22) → 42")
    fill(notebook, "The model's reply", "FINAL: Forty-two")
    notebook.button("Send the reply").click()
    expect(notebook.outputs.locator(".al-answer")).to_contain_text("Forty-two")


def test_being_the_model_after_a_miss_by_keyboard_alone(lab):
    notebook = lab.run(SETUP, 'Agent(Replay("nothing"), [add]).run("What is 20 + 22?")')
    keys = notebook.page.keyboard
    notebook.shows("Not recorded")
    notebook.button("Step").focus()
    tab_to(notebook, "Be the model")
    keys.press("Enter")
    for reply, result in [("ACTION: add(a=20, b=22)", "OBSERVATION: 42"), ("FINAL: Forty-two", "")]:
        expect(notebook.outputs.get_by_label("The model's reply")).to_be_focused()
        keys.type(reply)
        tab_to(notebook, "Send the reply")
        keys.press("Enter")
        if result:
            notebook.shows(result)
    notebook.shows("replies written by you")
    expect(notebook.outputs.locator(".al-answer")).to_contain_text("Forty-two")
    expect(notebook.button("Next →")).to_be_focused()
    keys.press("Shift+Tab")
    keys.press("Space")
    notebook.shows("Step 1 of 2")
    for _ in range(3):
        keys.press("Tab")
    keys.press("ArrowRight")
    notebook.shows("Step 2 of 2")

    notebook.save_and_reload()
    expect(notebook.outputs.locator(".al-answer").last).to_contain_text("Forty-two")
    notebook.lacks("has had no reply")


def test_being_the_model_with_native_calls(lab):
    notebook = lab.run(SETUP, 'Agent(get_model("human"), [add], style="native").run("Add up")')
    notebook.outputs.get_by_label("Start from").select_option(label="a call to add")
    expect(notebook.outputs.get_by_label("Its tool calls")).to_have_value("add(a=0, b=0)")
    fill(notebook, "Its tool calls", "add one and two")
    notebook.button("Send the reply").click()
    notebook.shows("Write a call as name(argument")
    fill(notebook, "Its tool calls", "add(a=1000, b=234)")
    notebook.button("Send the reply").click()
    notebook.shows("add(a=1000, b=234) → 1234")


def test_whoever_plays_the_model_sees_the_whole_prompt_without_scrolling_inside_it(lab):
    notebook = lab.run(SETUP, 'Agent(get_model("human"), [add]).run("Add up")')
    prompt = notebook.outputs.locator(".al-form .al-scroll").filter(has_text="Your tools are")
    assert prompt.evaluate("box => box.scrollHeight <= box.clientHeight")


def test_approving_and_denying(lab):
    replies = 'Call("pay", {"pounds": 5}), Call("pay", {"pounds": 900}), "Paid the first."'
    notebook = lab.run(SETUP, f'agent({replies}, style="native").run("Pay my bills")')
    notebook.lacks("paid 5")
    notebook.button("Approve").click()
    notebook.shows("pay(pounds=900) needs your approval")
    notebook.shows("paid 5")
    notebook.button("Deny").click()
    notebook.shows("Paid the first.")
    notebook.shows("The user denied this call")
    notebook.lacks("paid 900")


def test_one_step_at_a_time(lab):
    notebook = lab.run(SETUP, 'debug(agent(*SUM), "Add them")')
    notebook.button("Run the next step").click()
    notebook.shows("Step 1 of 1")
    notebook.shows("First the small ones.")
    notebook.button("Run to the end").click()
    notebook.shows("It is 43.")
    notebook.lacks("Run the next step")


def test_a_slow_run_fills_in_and_an_interrupt_keeps_its_steps(lab):
    slow = '''
import time
def wait() -> str:
    """Take a long time."""
    time.sleep(600)
model = get_model("scripted", replies=[SUM[0], "ACTION: wait()"])
await watch(Agent(model, [add, wait]), "Add them")
'''
    notebook = lab.run(SETUP, slow, wait=False)
    notebook.shows("wait()")
    notebook.shows("Waiting for the tool…")
    notebook.shows("First the small ones.")
    notebook.command("notebook:interrupt-kernel")
    notebook.shows("The run was interrupted")
    notebook.shows("add(a=1, b=2) → 3")
    notebook.lacks("Waiting for the tool…")
    expect(notebook.button("Run the call again")).to_be_visible()


def test_variations_follow_their_controls(lab):
    cell = """
def greet(name, loudly):
    return f"hello {name}".upper() if loudly else f"hello {name}"
variations(greet, get_model(), name=["Ada", "Alan"], loudly=[False, True])
"""
    notebook = lab.run(SETUP, cell)
    notebook.shows("hello Ada")
    notebook.outputs.get_by_label("Name").select_option(label="Alan")
    notebook.outputs.get_by_label("Loudly").check()
    expect(notebook.outputs.get_by_text("HELLO ALAN", exact=True)).to_be_visible()
    expect(notebook.outputs.get_by_label("Loudly")).to_be_focused()
    notebook.save_and_reload()
    notebook.shows("HELLO ALAN")
    notebook.lacks("hello Ada")


def test_you_can_be_the_model_of_a_playground(lab):
    cell = """
you = get_model("human")
variations(lambda ask: you(ask).text.upper(), you, ask=["Why?", "How?"])
"""
    notebook = lab.run(SETUP, cell)
    notebook.shows("You are the model")
    fill(notebook, "The model's reply", "because")
    notebook.button("Send the reply").click()
    notebook.shows("BECAUSE")
    notebook.outputs.get_by_label("Ask").select_option(label="How?")
    expect(notebook.outputs.locator(".al-form")).to_contain_text("How?")


def test_a_choice_that_is_not_recorded_is_marked_even_if_its_miss_is_hidden(lab):
    cell = """
model = Replay("nothing")
variations(lambda ask: Agent(model).run(ask).answer or "-", model, ask=["Why?"])
"""
    notebook = lab.run(SETUP, cell)
    notebook.shows("✗ Not recorded")
    notebook.lacks("Every choice is recorded")


def test_hostile_text_stays_text(lab):
    cell = """
EVIL = "<script>document.title='x'</script><img src=/hostile> ![a](/hostile) $5 and $6 \\x1b[2J"
run = agent(f"THOUGHT: {EVIL}\\nFINAL ANSWER: {EVIL}").run(EVIL)
display(run, compare(run, run), Reply(EVIL))
"""
    notebook = lab.run(SETUP, cell)
    for lens in "Request", "Reply", "Step":
        notebook.button(lens).click()
    expect(notebook.outputs.locator(".al-answer").filter(has_text="$5 and $6")).to_have_count(3)
    assert notebook.outputs.locator("script, img, a, mjx-container").count() == 0


def opens_without_a_kernel(notebook):
    notebook.shows("This is a saved copy. Run the cell to get its buttons.")
    notebook.shows("Now the big one.")
    notebook.lacks("OBSERVATION: 3")
    notebook.text("Request, raw reply and tokens").nth(1).click()
    notebook.shows("OBSERVATION: 3")
    notebook.shows("350 tokens read")
    expect(notebook.outputs.get_by_role("button")).to_have_count(0)


def test_a_run_still_opens_after_a_restart_and_on_the_next_day(lab):
    notebook = lab.run(SETUP, 'agent(*SUM).run("Add them")')
    notebook.shows("Step 1 of 3")
    notebook.lacks("This is a saved copy")
    notebook.restart()
    opens_without_a_kernel(notebook)
    icons = """all => all.filter(each => each.checkVisibility()).map(
        each => getComputedStyle(each, "::before").display)"""
    assert notebook.outputs.locator(".jupyter-widgets-disconnected").evaluate_all(icons) == ["none"]

    notebook.command("docmanager:save")
    name = notebook.page.evaluate("jupyterapp.shell.currentWidget.context.path")
    lab.close_notebooks()
    notebook = lab.open(name)
    opens_without_a_kernel(notebook)
    expect(notebook.outputs).to_have_count(1)
    expect(notebook.outputs.locator(".jp-RenderedHTML.jp-mod-trusted")).to_have_count(1)


def test_an_untrusted_notebook_keeps_its_look(lab):
    """JupyterLab's sanitiser must pass every style, since that is how a saved lesson may open."""
    names = {}
    exec(SETUP, names)
    run = names["agent"](*names["SUM"]).run("From $5 to $6?")
    views = [
        view_of(run),
        compare(run, names["agent"]("FINAL ANSWER: No.").run("Another")),
        diagram("Thought", "Action", "End", arrows=[("End", "Thought", "x"), ("Thought", "End")]),
        table([{"a": 1, "b": "two"}]),
    ]
    pages = [view._repr_mimebundle_()["text/html"] for view in views]
    outputs = [v4.new_output("display_data", {"text/html": page}) for page in pages]
    saved = v4.new_notebook(cells=[v4.new_code_cell(outputs=outputs)])
    saved.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    write(saved, lab.folder / "untrusted.ipynb")
    notebook = lab.open("untrusted.ipynb")
    notebook.shows("From $5 to $6?")
    shown = notebook.outputs.locator(".jp-RenderedHTML")
    expect(notebook.outputs.locator(".jp-RenderedHTML.jp-mod-trusted")).to_have_count(0)
    styles = """(shown, html) => [shown, new DOMParser().parseFromString(html, "text/html")].map(
        root => [...root.querySelectorAll("[style]")].map(element => element.style.cssText))"""
    for index, page in enumerate(pages):
        kept, written = shown.nth(index).evaluate(styles, page)
        assert kept == written
    opens_without_a_kernel(notebook)


def test_no_lessons_diagram_breaks_a_word_or_scrolls_on_a_small_laptop(lab):
    cells = [cell for path in lab.folder.glob("0*.ipynb") for cell in read(path, 4).cells]
    sources = [c.source for c in cells if c.cell_type == "code" and "diagram(" in c.source]
    pictures = [
        f"display({ast.unparse(node)})"
        for source in sources
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "diagram"
    ]
    notebook = lab.run(SETUP, "\n".join(pictures), width=1024)
    notebook.page.evaluate("jupyterapp.shell.expandLeft()")  # As it is when JupyterLab opens.
    expect(notebook.page.locator("#filebrowser")).to_be_visible()
    shown = notebook.outputs.locator(".al")
    expect(shown).to_have_count(len(pictures))
    faults = """all => all.flatMap(picture => {
        const found = picture.scrollWidth > picture.clientWidth + 1 ? [picture.innerText] : [];
        const texts = document.createTreeWalker(picture, NodeFilter.SHOW_TEXT);
        while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (range.getClientRects().length > 1) found.push(word[0]);
        }
        return found;
    })"""
    assert pictures and shown.evaluate_all(faults) == []
