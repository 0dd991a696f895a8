"""What comes first, and the vectors that are kept between starts."""

import json
import zlib

import numpy as np
import pytest

from agentlib.documents import SAMPLE, Documents, embeddings


def first(documents, query, **options):
    return next(iter(documents.search(query, **options).passages), None)


@pytest.fixture
def embedded(monkeypatch, tmp_path):
    """The texts given to a stand-in for the embedder, whose vectors mean nothing."""
    texts = []

    def compute(text):
        texts.append(text)
        vector = np.random.default_rng(zlib.crc32(text.encode())).normal(size=384)
        return vector / np.linalg.norm(vector)

    monkeypatch.setenv("AGENTLIB_HOME", str(tmp_path))
    monkeypatch.setattr(embeddings, "compute", compute)
    return texts


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("매출은", "올해 매출이 늘었다"),
        ("kira", "Kiranın tutarı arttı"),
        ("sözleşmesi", "Sözleşmenin süresi doldu"),
        ("istanbul", "İstanbul'da bir depo"),
        ("sopimuksen", "Sopimus päättyy"),
        ("цена", "Мы снизили цену"),
        ("कंपनी", "कंपनियों का लाभ"),
        ("กำไร", "บริษัทมีกำไรเพิ่มขึ้น"),
    ],
)
def test_a_word_is_found_with_another_ending(query, text):
    documents = Documents({"a": "Something else, किताब, 비용", "b": text})
    assert list(documents.search(query).passages) == ["b#1"]


def test_a_code_does_not_match_one_that_begins_alike():
    documents = Documents({"a": "Invoice 1234567", "b": "Invoice 1234599"})
    assert list(documents.search("1234599").passages) == ["b#1"]


def test_a_question_is_ranked_by_its_subject_and_prefers_an_amount():
    texts = ["How many does it have?", "Employees matter.", "We had 4,200 employees in May."]
    documents = Documents(dict(zip("abcdef", [*texts, "x", "y", "z"], strict=True)))
    found = documents.search("How many employees does it have?")
    assert list(found.passages) == ["c#1", "b#1"]
    assert first(documents, "How many?") == "a#1"


def test_a_file_is_found_by_its_name():
    texts = {"acme_2024.pdf": "Sales fell.", "bolt/2024.pdf": "Sales rose. Acme is a rival."}
    documents = Documents(texts | {"c.pdf": "Costs", "d.pdf": "Tax", "e.pdf": "Rent"})
    assert first(documents, "Acme's sales") == "acme_2024.pdf#1"
    assert first(documents, "bolt sales") == "bolt/2024.pdf#1"
    assert first(documents, "pdf") is None


def test_a_name_chooses_the_file_and_is_not_part_of_the_meaning(embedded):
    Documents({"acme risks": "Floods", "bolt": "Fires"}).search("What are Acme's main risks?")
    assert embedded[0] == "What are main risks?"


def test_keywords_lead_in_a_language_that_the_embedder_does_not_know(embedded, monkeypatch):
    vectors = {"매출은": [1, 0], "비용이 줄었다": [0.9, 0.44], "매출이 늘었다": [0.5, 0.87]}
    monkeypatch.setattr(embeddings, "compute", lambda text: np.pad(vectors[text], (0, 382)))
    documents = Documents({"a": "비용이 줄었다", "b": "매출이 늘었다"})
    assert first(documents, "매출은", by="meaning") == "a#1"
    assert first(documents, "매출은") == "b#1"


def test_the_default_search_finds_every_sample_answer():
    documents = Documents(SAMPLE)
    for each in json.loads((SAMPLE.parent / "questions.json").read_bytes()):
        found = documents.search(each["question"])
        assert found.by == "both" and each["passage"] in found.passages, each


def test_only_a_file_that_changed_is_embedded_again(embedded):
    before = Documents({"a": "One", "b": "Two"}).search("query")
    assert Documents({"a": "One", "b": "Two"}).search("query") == before
    Documents({"renamed": "One", "b": "Three"}).search("query")
    assert [text for text in embedded if text != "query"] == ["One", "Two", "Three"]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:900], lambda data: data[:900] + b"abcd" + data[904:]],
)
def test_damaged_vectors_are_made_again(embedded, tmp_path, damage):
    Documents({"a": "One"}).search("query")
    (kept,) = (tmp_path / "cache" / "vectors").iterdir()
    kept.write_bytes(damage(kept.read_bytes()))
    for _ in range(2):
        Documents({"a": "One"}).search("query")
    assert embedded.count("One") == 2


def test_a_cache_that_cannot_be_written_does_not_stop_a_search(embedded, tmp_path):
    (tmp_path / "cache").write_text("A file is in the way.")
    assert Documents({"a": "One"}).search("query").by == "both"
