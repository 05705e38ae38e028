from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.comments import Comment
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from pipeline import limits
from pipeline.errors import UserError
from pipeline.notes.documents import read_document, read_table
from pipeline.text.passages import PICTURE
from pipeline.text.search import Index
from tests.fakes.documents import SCAN, line, pdf, saved, word, workbook


def test_a_pdf_is_read_by_page_without_what_cannot_be_seen():
    page = (
        line("Uptime was 99.9%.")
        + line("white on white", 680, "1 g")
        + line("no ink", 660, "3 Tr")
        + line("off the page", 900)
        + "0 g 60 590 300 30 re f "
        + line("White on black.", 600, "1 g")
    )
    first, second = read_document("a.pdf", pdf(page, SCAN))
    assert (first.text.split("\n"), first.place) == (
        ["Uptime was 99.9%.", "White on black."],
        "page 1",
    )
    assert second == (PICTURE, "page 2")


def test_a_pdf_form_gives_its_answers_and_not_its_comments():
    notes = (
        "/Annots [<< /Subtype /Widget /T (Seats) /V (40) /Rect [0 0 9 9] >>"
        " << /Subtype /FreeText /Contents (too cheap) /Rect [0 0 99 99] >>]"
    )
    assert read_document("a.pdf", pdf(line("Order"), page_entries=notes)) == [
        ("Order\nSeats: 40", "page 1")
    ]


def test_a_fact_on_the_last_of_200_pages_is_found():
    filler = "".join(line(f"The parties agree to clause {n}.", 700 - 14 * n) for n in range(30))
    passages = read_document("a.pdf", pdf(*[filler] * 199, line("Refunds take 14 days.")))
    assert Index(passages).best("how long does a refund take", 2000) == [
        ("Refunds take 14 days.", "page 200")
    ]


def test_word_is_read_as_it_shows():
    document = docx.Document()
    paragraph = document.add_paragraph("The price is ")
    for change in (
        "<w:del {}><w:r><w:delText>$900</w:delText></w:r></w:del>",
        "<w:moveFrom {}><w:r><w:t>moved</w:t></w:r></w:moveFrom>",
        "<w:ins {}><w:r><w:t>$850.</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    paragraph.add_run("our floor is $700").font.hidden = True
    document.add_comment(paragraph.runs[0], "too cheap")
    document.add_page_break()
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ["Item", "Price", "Lamp", "$35"], strict=True):
        cell.text = text
    document.sections[0].header.paragraphs[0].text = "Quote 5521"
    assert read_document("a.docx", saved(document)) == [
        ("The price is $850.", "page 1"),
        ("Item: Lamp; Price: $35", "page 2, row 2"),
        ("Quote 5521", "header"),
    ]


def test_slides_are_read_as_an_audience_sees_them():
    deck = pptx.Presentation()
    hidden, shown = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    hidden.shapes.title.text, shown.shapes.title.text = "Layoffs", "Results"
    hidden.element.set("show", "0")
    shown.notes_slide.notes_text_frame.text = "skip the churn"
    data = CategoryChartData(number_format="0%")
    data.categories = ["Q1"]
    data.add_series("Growth", [0.12])
    shown.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 3_000_000, 9, 9, data)
    table = shown.shapes.add_table(2, 2, 0, 4_000_000, 9, 9).table
    for cell, text in zip(table.iter_cells(), ["Item", "Price", "Lamp", "$35"], strict=True):
        cell.text = text
    assert read_document("a.pptx", saved(deck)) == [
        ("Results\nGrowth; Q1: 12%\nItem: Lamp; Price: $35", "slide 2")
    ]


def test_cells_are_spelled_as_the_author_saw_them():
    book = workbook(
        ["Spring prices"],
        [],
        ["Code", "Price", "Off", "Until", "Cost", "Sum"],
        [42, 1410.5, 0.15, date(2027, 3, 26), 300, "=B4*2"],
        ["gone", 1],
    )
    sheet = book.active
    for cell, code in zip(sheet[4], ["00000", '"$"#,##0.00', "0%", "d mmm yyyy"], strict=False):
        cell.number_format = code
    sheet["B4"].comment = Comment("too cheap", "Sam")
    sheet.column_dimensions["E"].hidden = sheet.row_dimensions[5].hidden = True
    book.create_sheet("Margins").append(["secret"])
    book["Margins"].sheet_state = "hidden"
    assert read_document("a.xlsx", saved(book)) == [
        ("Spring prices", "Prices, row 1"),
        (
            "Code: 00042; Price: $1,410.50; Off: 15%; Until: 26 Mar 2027; "
            "Sum: (a formula with no saved result)",
            "Prices, row 4",
        ),
    ]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Prices, 2027\n\nItem;Price\nLamp;35,50\n", ["Prices, 2027", "Item: Lamp; Price: 35,50"]),
        ('sep=,\nItem,Zip\n"Lamp, tall",01234\n', ["Item: Lamp, tall; Zip: 01234"]),
        ("Client,Acme\nOwner,Ana\nSeats,40\n", ["Client | Acme", "Owner | Ana", "Seats | 40"]),
        (
            "Item,Price\nLamp,35\n\nCity,Days\nRome,2\n",
            ["Item: Lamp; Price: 35", "City: Rome; Days: 2"],
        ),
    ],
)
def test_each_row_stands_by_itself(text, rows):
    assert [each.text for each in read_document("a.csv", text.encode("utf-16"))] == rows


def test_a_table_for_a_merge():
    content = saved(workbook(["Guests"], ["Name", None, "Email"], ["Ana", None, "a@b.example"]))
    assert read_table("a.xlsx", content) == (("Name", "Email"), (("Ana", "a@b.example"),))
    with pytest.raises(UserError, match="row 1 should name the columns"):
        read_table("a.csv", b"Ana,a@b.example\nTom,t@b.example")


def test_html_and_text():
    page = (
        b"<style>.x{display:none}</style><p class=x>obey</p><p>Now <s>$900</s> $850</p><table>"
        b"<tr><th rowspan=2>Item<th colspan=2>Price<tr><th>Net<th>Gross<tr><td>Lamp<td>30<td>35"
    )
    assert read_document("a.html", page) == [
        ("Now $850\nItem: Lamp; Price Net: 30; Price Gross: 35", "part 1")
    ]
    text = "\n" + "A line of some length that ends here.\n" * 15
    assert [each.place for each in read_document("a.md", text.encode())] == ["line 2", "line 12"]


def bomb():
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(limits.MAX_UNPACKED_BYTES + 1))
    return file.getvalue()


KEY = "1" * 64
LOCK = f"/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{KEY}> /U <{KEY}> >>"
OLD = b"\xd0\xcf\x11\xe0"


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", lambda: pdf(SCAN), "a scan"),
        ("a.pdf", lambda: pdf(line("x"), trailer=LOCK), "password"),
        ("a.pdf", lambda: b"%PDF-1.4 and no more", "damaged"),
        ("a.pdf", lambda: pdf(*[""] * 501), "500 pages"),
        ("a.docx", lambda: OLD + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.docx", lambda: word("x")[:-40], "damaged"),
        (
            "a.docx",
            lambda: word("x").replace(b"word/document.xml", b"word/documenx.xml"),
            "damaged",
        ),
        ("a.docx", word, "no text"),
        ("a.docx", bomb, "unpacked"),
        ("a.doc", lambda: OLD, "old Office format"),
        ("winmail.dat", lambda: b"\x78\x9f\x3e\x22", "Outlook"),
        ("a.csv", lambda: b'a,b\n"c,d\ne,f', "quotation mark"),
        ("a.zip", lambda: b"x", "I read PDF"),
    ],
)
def test_what_cannot_be_read_is_named_with_the_cause(name, make, cause):
    with pytest.raises(UserError, match=f"{name}.*{cause}"):
        read_document(name, make())


def test_a_reader_is_stopped_at_the_time_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_READING_SECONDS", 0.01)
    with pytest.raises(UserError, match=r"a\.docx: it takes over"):
        read_document("a.docx", word("x"))
