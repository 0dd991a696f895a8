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


def cuts_at_what_is_no_thought(text):
    lines = text.splitlines()
    end = next((i for i, line in enumerate(lines) if not line.startswith("THOUGHT")), len(lines))
    return "\n".join(lines[: end + 1])


def counts_local_variables(fn):
    return (
        f"{fn.__name__}({', '.join(fn.__code__.co_varnames)}): {inspect.getdoc(fn).splitlines()[0]}"
    )


def with_a_pattern(text, names):
    found = re.search(r"^(?:ACTION: (\w+)\[(.*)\]|FINAL ANSWER: (.*))$", text, re.MULTILINE)
    if not found or (found[1] and found[1] not in names):
        raise ValueError
    return [found[1], found[2]] if found[1] else ["final", found[3]]


def action_first(text, names):
    actions = [line for line in text.splitlines() if line.startswith("ACTION:")]
    return with_a_pattern(actions[0] if actions else text, names)


def any_line_that_begins_with(start):
    def parse(text, names):
        return with_a_pattern(re.sub(rf"(?m)^{start}[^:\n]*:? ?", "FINAL ANSWER: ", text), names)

    return parse


RIGHT = {
    "01-cut": [lambda text: re.sub(r"(?ms)(^ACTION:[^\n]*).*", r"\1", text)],
    "01-parser": [with_a_pattern],
}
WRONG = {
    "01-cut": [
        cuts_at_any_mention,
        cuts_at_what_is_no_thought,
        lambda text: text.split("\nOBSERVATION")[0],
    ],
    "01-describe": [whole_docstring, counts_local_variables],
    "01-parser": [
        answer_first,
        action_first,
        *map(any_line_that_begins_with, ["FINAL", "FINAL ANSWER"]),
    ],
}
EQUIVALENT = {
    "01-parser": {
        "line.removeprefix('ACTION:') -> line.lstrip('ACTION:')": "A space follows the heading."
    }
}
