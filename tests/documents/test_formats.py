"""HTML, Word, tables, and the lines of a PDF."""

import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentlib.documents import Documents
from agentlib.documents.pdf import join_broken_words, mark_paragraphs
from agentlib.documents.splitting import LONGEST, split_markdown, split_text

SHOPS = [f"Shop {name}{number}" for name in "ABCDEF" for number in "abcdefghij"]


@pytest.fixture
def read(tmp_path):
    def passages(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(Documents(tmp_path / name).passages.values())

    return passages


def word_file(body):
    made = io.BytesIO()
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(made, "w") as file:
        xml = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        file.writestr("word/document.xml", xml)
    return made.getvalue()


def test_html_gives_what_a_reader_sees(read):
    page = """<html><head><meta charset="windows-1252"><title>Tab</title><style>p {}</style></head>
    <body><div style="DISPLAY: none">tags</div><script>run()</script><!-- remark -->
    <h1>Café</h1><header>Top</header><main>Sa<b>les</b> of <a href="x">R&amp;D_1</a> rose.</main>"""
    assert read("a.HTM", page.encode("cp1252")) == ["Café: Top\nSales of R&D_1 rose."]


def test_html_text_is_never_a_heading_and_is_kept_after_the_page_ends(read):
    page = "<html><body><p># of shares</p></body></html><p>More</p>"
    assert read("a.html", page) == ["\\# of shares\nMore"]


def test_an_html_table_keeps_each_figure_under_its_heading(read):
    page = """<table><tr><td></td><td></td><td></td><td></td><td></td></tr>
    <tr><td rowspan=2>Area</td><td></td><td colspan=4>Year</td></tr>
    <tr><td></td><td colspan=2>2025</td><td colspan=2>2024</td></tr>
    <tr><td>Far<br>north</td><td></td><td>$</td><td>12</td><td>(3</td><td>)</td></tr>
    <tr><td>South</td><td></td><td colspan=2></td><td colspan=2>7</td></tr></table>"""
    assert read("a.html", page) == [
        "| Area | Year | |\n| | 2025 | 2024 |\n| Far north | $12 | (3) |\n| South | | 7 |"
    ]


def test_a_table_that_lays_out_a_page_is_read_as_text(read):
    page = "<table><tr><td>Menu</td><td><h2>Fees</h2><table><tr><td>Gold<td>9</table></table>"
    assert read("a.html", page) == ["Menu", "Fees: | Gold | 9 |"]


def test_a_word_file_gives_its_headings_text_and_tables(read):
    def paragraph(text, style=""):
        return f"<w:p><w:pPr>{style}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"

    def row(*cells):
        return "<w:tr>" + "".join(f"<w:tc>{paragraph(c)}</w:tc>" for c in cells) + "</w:tr>"

    body = (
        paragraph("Rent", '<w:pStyle w:val="Heading1"/>')
        + paragraph("Für &lt;b&gt; gilt:")
        + "<w:p><w:del><w:r><w:delText>Deleted</w:delText></w:r></w:del></w:p>"
        + f"<w:tbl>{row('Room', 'Old', 'New')}{row('Hall', '', '90')}</w:tbl>"
    )
    assert read("a.docx", word_file(body)) == [
        "Rent: Für <b> gilt:\n| Room | Old | New |\n| Hall | | 90 |"
    ]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("| Shop | Budget | Spent |\n| --- | --- | --- |", "| {} | 1,200 | 75 |"),
        ("Shop | Budget | Spent\n--- | --- | ---", "{} | high | low"),
        ("| Shop | Budget | Spent |", "| {} | high | low |"),
        ("Budget Spent\n2025 2024", "{} $ 1,200 (75)"),
    ],
)
@pytest.mark.parametrize("before", ["Costs", "Costs rose. " * 50 + "Here they are"])
def test_each_piece_of_a_long_table_has_its_header_and_units(header, row, before):
    rows = [row.format(shop) for shop in SHOPS]
    text = f"{before} (in thousands of euros):\n\n{header}\n" + "\n".join(rows)
    pieces = [piece for piece in split_markdown(text) if "Shop" in piece]
    assert len(pieces) > 1 and all(len(piece) <= LONGEST for piece in pieces)
    assert all(header in piece and "thousands of euros" in piece for piece in pieces)
    assert [line for piece in pieces for line in piece.split("\n") if line in rows] == rows


def test_rows_stay_under_their_label():
    rows = [f"{shop} 10 20" for shop in SHOPS]
    text = "\n".join(["2025 2024", "North:", *rows[:3], "South:", *rows[3:]])
    first, second = split_text(text)
    assert "North:" in first and second.startswith("2025 2024\nSouth:\nShop")


def test_a_table_in_a_pdf_never_gets_the_header_of_the_one_above():
    lines = ["2025 2024", "Sales 5 4", "Costs 3 2", "2019 2018", *(f"{s} 1,000 20" for s in SHOPS)]
    first, *others = split_text(mark_paragraphs("\n".join(lines)))
    assert first == "2025 2024\nSales 5 4\nCosts 3 2"
    assert len(others) == 2 and all(piece.startswith("2019 2018\nShop") for piece in others)


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from(
            ["{} 1 2", "| {} | a |", "|--|", "{}:", "{} 2024", "", "{} (in millions)"]
            + ["{} " + "long " * 90, "| {} " + "wide " * 200 + "| 1 | 2 |"]
        ),
        max_size=30,
    )
)
def test_no_line_is_lost_from_a_table(shapes):
    lines = [shape.format(f"w{number}x") for number, shape in enumerate(shapes)]
    pieces = list(split_text("\n".join(lines)))
    assert set(" ".join(pieces).split()) == set(" ".join(lines).split())
    assert all(0 < len(piece) <= LONGEST for piece in pieces)


@pytest.mark.parametrize(
    ("broken", "elsewhere", "whole"),
    [
        ("Kündi-\ngungsfrist", "", "Kündigungsfrist"),
        ("divi\x02dend", "", "dividend"),
        ("co\x02operate", "to co-operate", "co-operate"),
        ("work\x02force", "work, force and the workforce", "workforce"),
        ("third\x02party", "a third of the party", "third-party"),
        ("Coca\x02Cola", "", "Coca-Cola"),
        ("2024-\n25", "", "2024-\n25"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line_stays_only_if_it_is_part_of_the_word(
    broken, elsewhere, whole
):
    assert join_broken_words([broken, elsewhere])[0] == whole


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_text_gives_the_same_passages_whatever_its_line_ends(line_end):
    text = "Memo\nfor Ann\n# Debt\nWe owe 95 million.\nIt is due in June."
    saved = text.replace("\n", line_end, 1)
    assert Documents({"memo": saved}).passages == Documents({"memo": text}).passages
