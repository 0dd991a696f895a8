"""What the lessons need besides the agent. Importing it loads nothing heavy."""

from agentlib.course.checker import check
from agentlib.course.exercises import all_exercises, hint, solution

__all__ = ["all_exercises", "check", "hint", "solution"]
