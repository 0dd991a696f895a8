"""Source code as an argument reaches the tool as it was written, or is refused."""

import json

import pytest

from agentlib import Action, Call, ParseError, ToolError, parse_react, tool
from agentlib.parsers.react import turn_is_over


@tool
def write(path: str, text: str): ...
@tool
def run(code: str): ...
@tool
def total(numbers: list[float]): ...


TOOLS = [write, run, total]
SOURCES = [
    "ok = age >= 18\nreturn ok",
    "import re\n\nprint(re.findall(r'\\d+\\b', line))",
    'def greet(name):\n\n    print("Hi,", name, ":)")',
    "class Quiz:\n    question: str\n    answer: int\n# Action: none. ACTION: none",
    "[print(n) for n in (1, 2)]\nprint('done')",
    'print("end")\nname = "Bo"',
]


@pytest.mark.parametrize("code", SOURCES)
@pytest.mark.parametrize(
    "form",
    [
        'ACTION: run(code="""{code}""")',
        "ACTION: run('''{code}''')",
        'ACTION: run(r"""{code}""")',
        "ACTION: run(code={json})",
        'ACTION: run {{"code": """{code}"""}}',
        'Action: run\nAction Input: """{code}"""',
        'Action: run\nAction Input: code: """{code}"""',
        "Action: run\nAction Input:\n```python\n{code}\n```",
    ],
)
def test_code_arrives_as_written_and_the_model_is_not_stopped_inside_it(form, code):
    turn = form.format(code=code, json=json.dumps(code))
    text = f"{turn}\nOBSERVATION: made up"
    assert parse_react(text, TOOLS) == Action("run", {"code": code})
    assert not any(turn_is_over(turn[:n], TOOLS) for n in range(len(turn)))


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r'"""a\nb"""', "a\nb"),
        ('"""\\"\\"\\"Doc.\\"\\"\\"\nsay("\\"")"""', '"""Doc."""\nsay("\\"")'),
        ('r"""print("a\\n")\nend"""', 'print("a\\n")\nend'),
        (r"r'\n\d'", r"\n\d"),
        (r'"\bcat\b"', r"\bcat\b"),
        (r'"\frac{1}{2}"', r"\frac{1}{2}"),
        (r'"find(\"\d\")"', r'find("\d")'),
        (r'"x:\n    int"', "x:\n    int"),
        (r'"data\\new.csv"', r"data\new.csv"),
        (r'"data\sales.csv"', r"data\sales.csv"),
        (r'"a.txt\nb.txt"', "a.txt\nb.txt"),
        (r'"my data\new.csv"', "my data\new.csv"),
        ('""', ""),
    ],
)
def test_each_kind_of_string(written, text):
    found = parse_react(f'ACTION: write(text={written}, path="a.py")', TOOLS)
    assert found.args == {"text": text, "path": "a.py"}


@pytest.mark.parametrize(
    ("action", "says"),
    [
        (r"""run("import re\nre.match(r'\d+', age)")""", "backslashes"),
        (r"""run {"code": "import re\nre.match(r'\d+', age)"}""", "backslashes"),
        ('run("""print("a\\n")\nend""")', "backslashes"),
        (r"""run("open('C:\new.txt')")""", "backslashes"),
        ('run(code="print("hi")")', "one string"),
        ('run(code="a" + "b")', "one string"),
        ('run(f"{x}")', "one string"),
        ('run("""def f():\n    """Doc."""\n""")', "one string"),
        ('run("""never closed)', "never closed"),
        ("run\nAction Input: import os\n\nprint(os.name)", "where the input ends"),
        ("run\nAction Input: Dear Bo,\n\nThank you.", "where the input ends"),
        ("run\nAction Input: Hello Bo.\n\nThank you.", "where the input ends"),
        ('run\nAction Input: He said "hi"\n\nThen he left.', "where the input ends"),
        ("run\nAction Input: 12\n\nHigh Street", "where the input ends"),
        ("run\nAction Input: [server]\nport = 80", "where the input ends"),
        ("write\nAction Input: path: a.txt\ntext: One.\n\nTwo.", "where the input ends"),
        (r'run("data\new.csv")', "backslashes"),
        (r'run {"code": "..\reports\tax.xlsx"}', "backslashes"),
        ("run\nAction Input:\n```py\nx = 1\nanswer: int", "never closed"),
        ("total([1,000, 2])", "without commas"),
    ],
)
def test_what_could_be_read_in_two_ways_is_refused(action, says):
    with pytest.raises(ParseError, match=says):
        parse_react(f"ACTION: {action}", TOOLS)


@pytest.mark.parametrize("code", ["(1 + 2) * 3", '"red wine" OR port', 'a 5" nail'])
def test_a_bare_value_may_hold_brackets_and_quotes(code):
    found = parse_react(f"Action: run\nAction Input: {code}\n\nObservation: 9", TOOLS)
    assert (found.args, found.cut) == ({"code": code}, "Observation: 9")


@pytest.mark.parametrize(
    ("name", "written", "args"),
    [
        ("run", '"Hello."', {"code": "Hello."}),
        ("write", 'path: a.txt\ntext: "Hello."', {"path": "a.txt", "text": "Hello."}),
        ("total", "[1, 2]", {"numbers": [1, 2]}),
    ],
)
def test_a_remark_is_cut_from_an_input_that_has_clearly_ended(name, written, args):
    found = parse_react(f"Action: {name}\nAction Input: {written}\n\nI will wait.", TOOLS)
    assert (found.args, found.cut) == (args, "I will wait.")


def test_a_native_call_that_is_half_escaped_is_not_read():
    written = r'{"code": "import re\nre.match(\"\d\")"}'
    assert Call.read("run", written).args == written
    with pytest.raises(ToolError, match="each real backslash twice"):
        run.run(written)
