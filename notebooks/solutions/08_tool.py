from agentlib import ToolError, tool


@tool
def opening_hours(day: str) -> str:
    """Look up the bakery's opening hours on a day of the week, such as Monday."""
    weekdays = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
    hours = dict.fromkeys(weekdays, "open from 7:00 to 17:00")
    hours |= {"Saturday": "open from 7:00 to 13:00", "Sunday": "closed"}
    name = day.strip().title()
    if name not in hours:
        raise ToolError(f"{day!r} is not a day of the week. Use one of: {', '.join(hours)}.")
    return f"On {name} the bakery is {hours[name]}."
