"""What lesson 10 says of the searches and the recorded replies is true."""

import functools
import re
from math import log
from pathlib import Path

import nbformat
import pytest

from agentlib import get_model
from agentlib.documents import SAMPLE

ROOT = Path(__file__).parent.parent.parent
LESSON = "10_your_own_documents"


@pytest.fixture
def shown(lesson_output):
    return functools.partial(lesson_output, LESSON)


@pytest.fixture
def rows(shown):
    return lambda id: [line.split(" | ") for line in shown(id).splitlines() if " | " in line][1:]


def test_the_model_needs_the_passage_and_its_heading(shown):
    assert 550 < sum(len(path.read_text("utf-8").split()) for path in SAMPLE.iterdir()) < 650
    assert "don't have access" in shown("closed")
    assert "40 cents" in shown("split") and "does not specify" in shown("split")
    assert "dividend for 2025 is 40 cents" in shown("headings")


def test_common_words_win_until_rare_ones_are_weighted(shown, rows):
    assert "dividend" not in shown("count")
    have = {word: int(count) for word, count in rows("index")}
    assert shown("headings").startswith("31 passages") and have["what"] == 1
    assert (round(log(31 / have["dividend"]), 1), round(log(31 / have["the"]), 2)) == (2.7, 0.07)
    first, second, _ = rows("rarity")
    assert " what " in first[1] and second[0] == "report-2025.md#5"
    assert shown("library").splitlines()[3].startswith("[report-2025.md#5]")


def test_keywords_miss_other_words_and_meaning_confuses_codes(shown, rows):
    assert [row[-1] for row in rows("measure")] == ["14", "17", "17"]
    keywords, meaning = rows("measure-meaning")
    assert (keywords[2], meaning[-1]) == ("1", "24")
    assert "report-2025.md#4" not in [id for id, _ in rows("debt")]
    id, text = rows("meaning")[0]
    assert id == "report-2025.md#4"
    assert set(re.findall(r"\w+", text)) & {"how", "much", "debt", "is", "there"} == {"is"}
    assert re.findall(r"TW-\d+", shown("code")) == ["TW-4471", "TW-4417"]
    same, by, first = shown("new-text").splitlines()
    assert same.endswith("True") and by == "Searched by keywords and meaning."
    assert "TW-4471" in first


def test_an_invented_quotation_does_not_reach_the_reader(shown):
    *passages, reply = shown("invent").splitlines()
    assert "id='none', quote='The contract with Voltmere ends in May 2030.'" in reply
    assert "Voltmere" not in "".join(passages) and re.search("Spokeway.*May 2030", passages[1])
    true, none, refused = shown("verify").splitlines()
    assert true.startswith("40 cents") and refused.startswith("REFUSED")
    assert "2030" not in none + refused


def test_two_failures_are_the_searchs_and_one_is_the_models(rows):
    assert len(rows("exam")) == 8
    debt, salary, director = (row for row in rows("exam") if row[2] == "False")
    assert "debt" in debt[0] and "salary" in salary[0] and debt[1] == salary[1] == "False"
    assert "He gave no reason." in director[3] and "REFUSED" not in director[3]
    assert [row[1:3] for row in rows("resit")] == [["True", "True"], ["True", "False"]]


def test_the_agent_gets_all_four_for_about_ten_times_the_tokens(shown, rows):
    assert "Parcelhop, the largest customer, ends in May 2030" in shown("one-search")
    assert 'search(query="Parcelhop' in shown("agent")
    once, agent = rows("compare")[::2], rows("compare")[1::2]
    assert [row[2] for row in once + agent] == ["False"] * 4 + ["True"] * 4
    assert ["cannot" in row[3] for row in once] == [False, False, False, True]
    assert not any(".md" in row[3] for row in agent)
    assert 9 < sum(int(row[5]) for row in agent) / sum(int(row[5]) for row in once) < 11


@pytest.mark.parametrize(
    ("reply", "says"),
    [
        (None, "an answer needs a live model"),
        (
            '{"id": "[a.txt#1]", "quote": "no debt", "answer": "None."}',
            'None. (a.txt#1: "no debt")',
        ),
        ('{"id": "b.txt#1", "quote": "no debt", "answer": "None."}', "REFUSED"),
        ('{"id": "a.txt#1", "quote": " ", "answer": "None."}', "REFUSED"),
        ('{"id": "a.t', "REFUSED"),
    ],
)
def test_the_last_cell_takes_a_folder_whatever_the_model_says(tmp_path, capsys, reply, says):
    (tmp_path / "a.txt").write_text("We have no\ndebt.")  # Wrapped, as a PDF's text is.
    notebook = nbformat.read(ROOT / "notebooks" / f"{LESSON}.ipynb", 4)
    cells, names = {cell.id: cell.source for cell in notebook.cells}, {}
    for id in ("closed", "split", "headings", "index", "library"):
        exec(cells[id], names)
    names["CODE"] = "What is TW-4471?"
    for id in ("new-text", "cite", "invent", "verify"):
        exec(cells[id], names)
    if reply:
        names["model"] = get_model("scripted", replies=[reply])
    capsys.readouterr()
    exec(cells["yours"], names | {"SAMPLE": tmp_path})
    printed = capsys.readouterr().out
    assert "Searched by keywords." in printed and says in printed


def test_fusion_loses_four_questions_that_meaning_alone_finds():
    notebook = nbformat.read(ROOT / "notebooks" / f"{LESSON}.ipynb", 4)
    names = {}
    for cell in notebook.cells:
        if cell.cell_type == "code" and "by_meaning" not in names:
            exec(cell.source, names)
    exec((ROOT / "notebooks" / "solutions" / "10_fuse.py").read_text(encoding="utf-8"), names)
    lost = []
    for each in names["questions"]:
        scores = names["fuse"]([names[by](each["question"]) for by in ("by_bm25", "by_meaning")])
        if each["passage"] not in sorted(scores, key=scores.get, reverse=True)[:3]:
            lost.append(each["kind"])
            assert each["passage"] not in names["by_bm25"](each["question"])
    assert lost == ["other words"] * 4
