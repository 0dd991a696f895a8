import io
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from agentlib.documents import SAMPLE, Documents, NoEmbedder, embed, embeddings, reading
from agentlib.documents.splitting import LONGEST, split_markdown, split_text
from agentlib.errors import FileError, ToolError, UsageError

QUESTIONS = json.loads((SAMPLE.parent / "questions.json").read_bytes())


def pdf(*pages, password=None, algorithm="RC4-128"):
    """A PDF with some lines of text on each page, or only a picture where the page is None."""
    made = io.BytesIO()
    with PdfPages(made) as file:
        for text in pages:
            figure = Figure()
            figure.text(0.1, 0.5, text) if text else figure.figimage(np.eye(9))
            file.savefig(figure)
    if password is not None:
        writer = pypdf.PdfWriter(clone_from=made)
        writer.encrypt(password, "owner", algorithm=algorithm)
        writer.write(made := io.BytesIO())
    return made.getvalue()


@pytest.fixture
def folder(tmp_path):
    def make(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path

    return make


def test_it_reads_three_kinds_of_file_and_nothing_hidden(folder):
    files = {
        "b.MD": "\ufeff# Café\r\n\r\nOpen late.\r\n",
        "sub/a.txt": "# is no heading here",
        "c.pdf": pdf("Cover", "Sales rose."),
        ".secret.md": "no",
        ".git/notes.md": "no",
    }
    documents = Documents(folder(files))
    assert list(documents.passages.items()) == [
        ("b.MD#1", "Café: Open late."),
        ("c.pdf#p1.1", "Cover"),
        ("c.pdf#p2.1", "Sales rose."),
        ("sub/a.txt#1", "# is no heading here"),
    ]
    assert documents.skipped == {}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", lambda: pdf(None), "probably a scan"),
        ("locked.pdf", lambda: pdf("Hello", password="x"), "needs a password"),
        ("cut.pdf", lambda: pdf("Hello")[:300], "damaged"),
        ("old.txt", lambda: "café".encode("cp1252"), "not UTF-8"),
        ("wide.txt", lambda: "plain".encode("utf-16-le"), "not UTF-8"),
        ("huge.txt", lambda: b"x" * 5_000_001, "over 5 MB"),
        ("blank.md", lambda: " \n", "empty"),
        ("memo.docx", lambda: "PK", "not a Word file"),
        ("memo.doc", lambda: "old", "not a .pdf, .docx"),
        ("app.html", lambda: "<script>draw()</script>", "has no text"),
        ("deep.html", lambda: "<div>" * 3000 + "x", "nested too deeply"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(folder, caplog, name, content, cause):
    with pytest.raises(FileError, match=f"nothing to search.*\n- {name}: .*{cause}"):
        Documents(folder({name: content()}))
    documents = Documents(folder({"good.md": "Fine."}))
    assert list(documents.passages) == ["good.md#1"]
    assert cause in documents.skipped[name] and f"{name}: " in caplog.text


def test_a_damaged_pdf_is_reported_in_our_words_alone(folder):
    papers = folder({"good.md": "Fine.", "broken.pdf": "notpdf"})
    program = "import sys; from agentlib.documents import Documents; Documents(sys.argv[1])"
    done = subprocess.run([sys.executable, "-c", program, papers], capture_output=True, text=True)
    assert [line[:12] for line in done.stderr.splitlines()] == ["Left out:", "- broken.pdf"]


def test_a_pdf_that_is_encrypted_but_opens_with_no_password_is_read(folder):
    papers = folder({"a.pdf": pdf("Sales rose.", password="", algorithm="AES-256")})
    assert Documents(papers).passages == {"a.pdf#p1.1": "Sales rose."}


def test_one_file_is_read_without_its_neighbours(folder):
    documents = Documents(folder({"a.md": "Mine.", "b.md": "Other.", "c.xls": ""}) / "a.md")
    assert (documents.passages, documents.skipped) == ({"a.md#1": "Mine."}, {})


def test_a_word_that_a_pdf_breaks_is_found_and_can_be_quoted(folder):
    documents = Documents(
        folder({"a.pdf": pdf("The divi-\ndend is a long-\nterm aim.", "long-term")})
    )
    assert list(documents.search("dividend").passages) == ["a.pdf#p1.1"]
    assert documents.has_quote("a.pdf#p1.1", "The dividend is a long-term aim")


def test_the_agent_can_read_on_but_not_into_another_file():
    documents = Documents({"a": "# A\nOne\n# B\nTwo\n# C\nThree", "b": "Other"})
    search = documents.as_tool()
    assert search("a#1") == search(" [a#1]") == "[a#2] B: Two\n[a#3] C: Three"
    assert search("a#3") == "That is the end of a."
    assert documents.after("a#1") == {"a#2": "B: Two"}
    with pytest.raises(UsageError, match="no passage with the id 'a#9'"):
        documents.after("a#9")


def test_the_agent_is_told_what_was_not_searched(folder):
    search = Documents(folder({"a.md": "Rent is due.", "lease.pdf": pdf(None)})).as_tool()
    for query in ("rent", "deposit"):
        assert "left out:\n- lease.pdf: It has no text" in search(query)


def test_scanned_pages_among_others_are_named(folder):
    documents = Documents(folder({"a.pdf": pdf("One", None, "Three")}))
    assert list(documents.passages) == ["a.pdf#p1.1", "a.pdf#p3.1"]
    assert "scans: 2." in documents.skipped["a.pdf"]


def test_a_folder_that_is_missing_empty_or_too_large_is_refused(folder, tmp_path, monkeypatch):
    with pytest.raises(FileError, match=r"no folder or file at .*nowhere\. Check the path"):
        Documents(tmp_path / "nowhere")
    with pytest.raises(FileError, match="test_documents.py: It is not a .pdf"):
        Documents(__file__)
    with pytest.raises(UsageError, match="path of a folder"):
        Documents("")
    with pytest.raises(FileError, match="It has no files"):
        Documents(tmp_path)
    folder({"a.md": "One two", "b.md": "three"})
    monkeypatch.setattr(reading, "MOST_CHARACTERS", 10)
    with pytest.raises(FileError, match="over 10 characters"):
        Documents(tmp_path)
    monkeypatch.setattr(reading, "MOST_ENTRIES", 1)
    with pytest.raises(FileError, match="over 1 files"):
        Documents(tmp_path)


@pytest.mark.skipif(os.name == "nt", reason="Links need special rights on Windows.")
def test_a_link_out_of_the_folder_is_not_followed(folder):
    top = folder({"in/a.md": "Mine.", "out/b.md": "Private."})
    (top / "in/file.md").symlink_to(top / "out/b.md")
    (top / "in/more").symlink_to(top / "out")
    documents = Documents(top / "in")
    assert list(documents.passages) == ["a.md#1"]
    assert list(documents.skipped) == ["file.md", "more"]


def test_texts_in_memory_are_searched_like_files():
    documents = Documents({"KO #1A": "# Water\n\nA drought would raise costs.", "KO 7": " "})
    assert documents.search("drought").passages == {
        "KO #1A#1": "Water: A drought would raise costs."
    }
    assert documents.source("KO #1A#1") == "KO #1A"
    assert documents.skipped == {"KO 7": "It is empty."}
    for texts in ({}, {"a": ""}, {"a": None}, {1: "one"}):
        with pytest.raises(UsageError):
            Documents(texts)


def test_a_passage_carries_the_headings_that_it_is_under():
    text = "Top\n# A\n## B\nOne\n```\n# code\n```\n## C\n\nD\n=\nTwo"
    assert list(split_markdown(text)) == ["Top", "A > B: One\n```\n# code\n```", "A > C", "D: Two"]


def test_a_long_paragraph_is_cut_between_sentences():
    pieces = list(split_text("Sales rose by 4.5 points in the year. " * 60))
    assert len(pieces) == 3 and all(p.startswith("Sales") and p.endswith("year.") for p in pieces)


@given(st.lists(st.sampled_from(["word", "x" * 500, ". ", " " * 900, " ", "\n", "\n\n"])))
def test_splitting_loses_nothing_and_keeps_to_the_limit(parts):
    pieces = list(split_text(text := "".join(parts)))
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece) <= LONGEST for piece in pieces)


def test_keywords_find_only_passages_that_share_a_word(folder):
    files = {"a.md": "Net pro\ufb01t", "b.md": "利益が増えた", "c.md": "***"}
    documents = Documents(folder(files))
    assert list(documents.search("PROFIT?").passages) == ["a.md#1"]
    assert list(documents.search("利益").passages) == ["b.md#1"]
    assert (
        str(documents.search("loss")) == str(documents.search("?")) == "No passage has those words."
    )


def test_keywords_match_other_forms_of_a_word_and_are_never_operators(folder):
    documents = Documents(folder({"a.md": "They recalled it.", "b.md": "Tea is not coffee."}))
    assert list(documents.search("recalls").passages) == ["a.md#1"]
    for query in (
        "tea NOT coffee",
        '"tea',
        "id:tea*",
        "NEAR(tea",
        "tea\0\ud800",
        "tea" + " x" * 4000,
    ):
        assert list(documents.search(query).passages) == ["b.md#1"]


def test_a_search_can_come_from_any_thread():
    search = Documents(SAMPLE).as_tool(k=1)
    first = search("flood")
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(search, ["flood"] * 50)) == {first}


def test_the_shipped_vectors_are_those_of_the_sample_and_its_questions():
    documents = Documents(SAMPLE)
    texts = [*documents.passages.values(), *(each["question"] for each in QUESTIONS)]
    assert list(embeddings.read_vectors(embeddings.SHIPPED)) == texts
    assert {each["passage"] for each in QUESTIONS} <= set(documents.passages)
    found = documents.search("How much debt is there?", k=1, by="meaning")
    assert (found.by, list(found.passages)) == ("meaning", ["report-2025.md#4"])


@pytest.mark.parametrize("downloaded", [False, True])
def test_new_text_with_no_embedder_is_searched_by_keywords_and_says_so(monkeypatch, downloaded):
    if downloaded:  # But then a package is missing.
        monkeypatch.setitem(sys.modules, "onnxruntime", None)
        for name in embeddings.FILES:
            (embeddings._folder() / name).parent.mkdir(parents=True, exist_ok=True)
            (embeddings._folder() / name).touch()
    documents = Documents(SAMPLE)
    found = documents.search("the flood", k=1, by="meaning")
    assert (found.by, list(found.passages)) == ("keywords", ["factories.md#4"])
    assert repr(found).startswith("Searched by keywords. Search by meaning needs the embedder:")
    assert documents.as_tool(by="meaning")("flood").startswith("(Searched by keywords.)\n[fact")
    with pytest.raises(NoEmbedder):
        embed(["flood"])


@pytest.mark.skipif(
    not os.environ.get("AGENTLIB_TEST_EMBEDDER"),
    reason="It downloads 91 MB. Install the embeddings extra, and set AGENTLIB_TEST_EMBEDDER=1.",
)
def test_the_embedder_agrees_with_the_shipped_vectors():
    with pytest.raises(NoEmbedder, match="91 MB"):
        embed(["new"])
    embeddings.download_embedder()
    for text, shipped in embeddings.read_vectors(embeddings.SHIPPED).items():
        assert embeddings.compute(text) @ shipped > 0.9999
    assert embed(["long " * 2000, ""]).shape == (2, 384)
    found = Documents(SAMPLE).search("water damage at a plant", k=1, by="meaning")
    assert (found.by, list(found.passages)) == ("meaning", ["factories.md#4"])
    found = Documents({"a": "We employ 40 people.", "b": "It has many shops."}).search("Staff?")
    assert (found.by, list(found.passages)) == ("both", ["a#1", "b#1"])


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"version": 2}, "version 2"),
        ({"model": "x"}, "MiniLM"),
        ({"vectors": {"a": ""}}, "damaged"),
    ],
)
def test_a_newer_or_damaged_vector_file_is_refused(tmp_path, change, says):
    path = tmp_path / "vectors.json"
    path.write_text(json.dumps(json.loads(embeddings.SHIPPED.read_bytes()) | change))
    with pytest.raises(FileError, match=says):
        embeddings.read_vectors(path)


def test_bad_arguments_are_explained():
    documents = Documents(SAMPLE)
    for options in ({"query": " "}, {"query": "x" * 10_001}, {"k": 0}, {"by": "magic"}):
        with pytest.raises(UsageError):
            documents.search(**{"query": "debt"} | options)
    with pytest.raises(ToolError, match="A query is text"):
        documents.as_tool().run({"query": ""})


def test_a_quotation_must_be_whole_words_of_the_passage_that_is_cited(folder):
    text = "It’s down.\nIt owes 95 million, or 1,250.5 each. 売上は2025年に増えた"
    documents = Documents(folder({"a.md": text}))
    for quote in ("it's down. it  owes", "95 million", "1,250.5 each.", "上は", "年に増えた"):
        assert documents.has_quote("a.md#1", quote), quote
    for quote in ("5 million", "owes 9", "250.5", "or 1,250", "5 each", "", ".", "It .*"):
        assert not documents.has_quote("a.md#1", quote), quote
    assert not documents.has_quote("b.md#1", "95 million")


def test_the_examples_in_the_manual_run():
    page = (SAMPLE.parents[2] / "docs" / "building.md").read_text(encoding="utf-8")
    section = page.split("\n## Searching documents\n")[1].split("\n## ")[0]
    first, second = re.findall(r"```python\n(.*?)```", section, re.S)
    exec(first + second, {})
