from agentlib.display.outputs import UNSAVED, WIDGET
from agentlib.display.saving import drop_widgets


def saved(*bundles, **metadata):
    cells = [{"cell_type": "markdown"}, {"outputs": [{"data": dict(each)} for each in bundles]}]
    drop_widgets({"type": "notebook", "content": {"cells": cells, "metadata": metadata}}, path="a")
    return [set(output["data"]) for output in cells[1]["outputs"]]


def test_only_a_widget_with_a_copy_and_no_saved_state_is_dropped():
    copied, alone = {WIDGET: {}, "text/html": "<b>"}, {WIDGET: {}}
    assert saved(copied, alone) == [{"text/html"}, {WIDGET}]
    assert saved(copied, widgets={"state": 1}) == [{WIDGET, "text/html"}]


def test_other_files_are_left_alone():
    model = {"type": "file", "content": "text"}
    drop_widgets(model)
    assert model == {"type": "file", "content": "text"}


def test_an_output_that_is_only_for_the_screen_is_dropped():
    cell = {"outputs": [{"data": {WIDGET: {}}, "metadata": {UNSAVED: True}}, {"text": "printed"}]}
    drop_widgets({"type": "notebook", "content": {"cells": [cell]}})
    assert cell == {"outputs": [{"text": "printed"}]}
