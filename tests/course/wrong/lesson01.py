import inspect
import re


def cuts_at_any_mention(text):
    lines = text.splitlines()
    end = next((i for i, line in enumerate(lines) if "ACTION:" in line), len(lines))
    return "\n".join(lines[: end + 1])


def whole_docstring(fn):
    return f"{fn.__name__}({', '.join(inspect.signature(fn).parameters)}): {inspect.getdoc(fn)}"


def answer_first(text, names):
    if "FINAL ANSWER:" in text:
        return "final", text.split("FINAL ANSWER:")[1].strip()
    found = re.search(r"ACTION: (\w+)\[(.*)\]", text)
    if not found or found[1] not in names:
        raise ValueError
    return found.groups()


WRONG = {
    "01-cut": [cuts_at_any_mention, lambda text: text.split("\nOBSERVATION")[0]],
    "01-describe": [whole_docstring],
    "01-parser": [answer_first],
}
