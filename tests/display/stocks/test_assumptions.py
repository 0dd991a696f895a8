from agentlib.display.stocks import assumptions_view
from agentlib.stocks import open_market


def test_the_sliders_move_the_answer_and_what_is_saved():
    view = assumptions_view(open_market("sample").evidence("KO"))
    sliders, panel = view.widget().children
    assert "+8.8% a year for ten years" in panel.value and "free cash flow +29.9%" in panel.value
    sliders.children[0].value, sliders.children[1].value = 0.11, 0.015
    assert "+13.9% a year for ten years" in panel.value and panel.value == view.html()
    sliders.children[0].value, sliders.children[1].value = 0.06, 0.04
    assert "%; Then 4.0%: –; Then 5.0%: –\n  Discount rate 5.0%" in view.text()


def test_a_bank_has_no_sliders():
    assert assumptions_view(open_market("sample").evidence("JPM")) is None
