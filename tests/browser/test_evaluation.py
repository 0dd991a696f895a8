LIVE = """
from agentlib.course.evaluation import Task, evaluate
from agentlib.models import Scripted

model = Scripted(["It is 34.75.", "About 40, I think."])
model.live = True
tasks = [Task("What is a kettle?", 34.75), Task("What is a wok?", 41.25)]
evaluate(model, tasks, styles="native")
"""


def test_a_live_evaluation_waits_for_a_click_and_a_failure_opens_its_run(lab):
    notebook = lab.run(LIVE)
    notebook.shows("Estimate: about")
    notebook.shows("0 of 2 runs done")

    notebook.button("Run").click()
    notebook.shows("2 of 2 runs done")
    notebook.shows("9% to 91%")
    notebook.lacks("About 40, I think.")

    notebook.outputs.get_by_role("option", name="What is a wok?").click()
    notebook.shows("The answer lacks 41.25.")
    notebook.shows("About 40, I think.")
    assert notebook.errors() == []
