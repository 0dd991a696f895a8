"""A style is a way to word each request and to read each reply. Start at base.py."""

from agentlib.plumbing.settings import DATA
from agentlib.styles.base import Style
from agentlib.styles.code import Code
from agentlib.styles.native import Native
from agentlib.styles.react import ReAct
from agentlib.styles.two_phase import TwoPhase

STYLES: dict[str, type[Style]] = {style.name: style for style in (ReAct, Native, TwoPhase, Code)}
# Replies that were recorded with 0.2.0 need its words: prompts=PROMPTS_0_2 / "react.yaml".
PROMPTS_0_2 = DATA / "prompts" / "0.2.0"

__all__ = ["PROMPTS_0_2", "STYLES", "Code", "Native", "ReAct", "Style", "TwoPhase"]
