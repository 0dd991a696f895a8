from agentlib import ToolError, tool

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


@tool
def label_in_few_words(grams: int, oven: int) -> str:
    """Baking time.

    Args:
        grams: weight
        oven: in °C
    """
    return f"Bake for {round((20 + grams / 40) * 220 / oven)} min."


@tool
def label_in_full(grams: int, oven: int) -> str:
    """
    Work out how long a loaf needs.
    Args:
      grams (int): How heavy the loaf is.
      oven (int): The temperature, in degrees celsius.
    """
    minutes = round((20 + grams / 40) * 220 / oven)
    return f"A {grams} g loaf at {oven} C has a {minutes}-minute bake."


@tool
def label_with_the_unit_first(grams: int, oven: int) -> str:
    """How long to bake, given an oven's temperature in Celsius.

    Args:
        grams: The weight of the dough.
        oven: The temperature of the oven.
    """
    return f"The baking time in minutes is {round((20 + grams / 40) * 220 / oven)}."


@tool
def tool_with_a_dict(day: str) -> str:
    """Opening hours."""
    hours = dict.fromkeys(DAYS[:5], "07:00-17:00") | {"Saturday": "07:00-13:00", "Sunday": "Closed"}
    day = day.strip().title()
    if day not in hours:
        raise ToolError(f"Use one of {list(hours)}")
    return f"{day}: {hours[day]}."


@tool
def tool_with_am_and_pm(day: str) -> str:
    """When the bakery is open on a day of the week."""
    day = day.lower().replace(" ", "")
    if day == "sunday":
        return "We are closed on sundays."
    if day == "saturday":
        return "On saturday we open from 7am to 1pm."
    if day.capitalize() in DAYS:
        return f"On {day} we open from 7am to 5pm."
    raise ToolError("Give a day from Monday to Sunday.")


@tool
def tool_that_says_when_it_is_closed(day: str) -> str:
    """When the bakery is open on a day of the week."""
    name = day.strip().capitalize()
    if name not in DAYS:
        raise ToolError("That is not a day. Try Monday or Friday.")
    if name == "Sunday":
        return "The bakery is closed on Sunday, and opens again on Monday at 7:00."
    return f"On {name} it opens at 7.00 and is closed from {13 if name == 'Saturday' else 17}.00."


def test_with_any(run):
    assert run.stop_reason == "answered"
    seen = [each for step in run.steps for each in step.observations]
    assert any(not each.error and each.call.name == "price_of" for each in seen)
    assert "28.20" in run.answer


def test_with_a_loop(run):
    assert "28.20" in str(run.answer) and run.stop_reason == "answered"
    for step in run.steps:
        for each in step.observations:
            if each.call and each.call.name == "price_of" and each.error is False:
                return True
    raise AssertionError("no price")
