import inspect
import re


def cut_by_slicing_lines(text):
    kept = []
    for line in text.splitlines():
        kept.append(line)
        if line[:7] == "ACTION:":
            break
    return "\n".join(kept)


def cut_by_pattern(text):
    action = re.search(r"^ACTION:.*", text, re.MULTILINE)
    return text[: action.end()] if action else text


def cut_keeping_the_line_break(text):
    kept = ""
    for line in text.splitlines(keepends=True):
        kept += line
        if line.startswith("ACTION:"):
            break
    return kept


def describe_by_joining(fn):
    names = ", ".join(inspect.signature(fn).parameters)
    return fn.__name__ + "(" + names + "): " + inspect.getdoc(fn).split("\n")[0]


def describe_by_parameter_objects(fn):
    names = [p.name for p in inspect.signature(fn).parameters.values()]
    first, *_ = fn.__doc__.strip().splitlines()
    return f"{fn.__name__}({', '.join(names)}): {first.strip()}"


def parser_by_splitting(text, names):
    for line in text.split("\n"):
        if line.startswith("FINAL ANSWER:"):
            return "final", line[len("FINAL ANSWER: ") :]
        if line.startswith("ACTION:"):
            name, rest = line[8:].split("[", 1)
            if name not in names:
                raise ValueError
            return name, rest[:-1]
    raise ValueError


def parser_by_pattern(text, names):
    match = re.search(r"^(?:ACTION: (.*?)\[(.*)\]|FINAL ANSWER: (.*))", text, re.M)
    if match and match[3] is not None:
        return ("final", match[3].strip())
    if match and match[1] in names:
        return (match[1], match[2])
    raise ValueError("cannot read it")


def parser_by_positions(text, names):
    lines = [x for x in text.splitlines() if x.startswith(("ACTION:", "FINAL ANSWER:"))]
    if not lines:
        raise ValueError("no action")
    kind, _, rest = lines[0].partition(": ")
    if kind != "ACTION":
        return "final", rest
    tool = names[names.index(rest[: rest.index("[")].strip())]
    return tool, rest[rest.index("[") + 1 : rest.rindex("]")].strip()
