from datetime import date


def day_of_week(day: date) -> str:
    """Name the day of the week on which a date falls."""
    names = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
    return names[day.weekday()]
