import re
from itertools import accumulate, dropwhile

from agentlib import ToolError, tool


def bill_by_slices(sizes):
    return sum([sizes[i] + sum(sizes[:i]) for i in range(len(sizes))])


def bill_by_running_total(sizes):
    return sum(accumulate(sizes))


def window_by_popping(messages, size):
    kept = list(messages)
    while kept and (len(kept) > size or kept[0].role != "user"):
        kept.pop(0)
    return kept


def window_by_dropwhile(messages, size):
    return list(dropwhile(lambda m: m.role != "user", messages[::-1][:size][::-1]))


def recall_by_list(memory):
    @tool
    def recall(word: str) -> str:
        """Search."""
        found = [m.content for m in memory.messages() if word.upper() in m.content.upper()]
        if not found:
            raise ToolError("No matches.")
        return "\n".join(found[-3:])

    return recall


def recall_by_pattern(memory):
    def recall(word: str):
        """Find earlier messages that hold a word."""
        text = ""
        for message in reversed(memory.messages()):
            if re.search(re.escape(word), message.content, re.I) and text.count("\n") < 3:
                text = message.content + "\n" + text
        if text:
            return text
        raise ToolError(f"Nothing has {word}.")

    return tool(recall)
