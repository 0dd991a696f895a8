from agentlib import ToolError, tool


def make_recall(memory):
    @tool
    def recall(word: str) -> str:
        """Search everything said earlier in this conversation for one word."""
        found = [m.content for m in memory.messages() if word.lower() in m.content.lower()]
        if not found:
            raise ToolError(f"Nothing said earlier holds {word!r}. Try another word.")
        return "\n".join(found[-3:])

    return recall
