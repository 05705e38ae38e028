import csv
import io
import random

import pytest

from pipeline.notes.table import address_columns, find_table

ROWS = (("Ana Diaz", "ana@example.com", "$120"), ("Bo", "bo@example.com", "$90"))
HEADERS = ("Name", "Email", "Price")


def joined(separator, edge=""):
    return [edge + separator.join(row) + edge[::-1] for row in (HEADERS, *ROWS)]


@pytest.mark.parametrize(
    "lines",
    [
        *(joined(separator) for separator in ("\t", ",", ", ", ";", "    ", " | ")),
        [joined(" | ", "| ")[0], "|---|:--|--:|", *joined(" | ", "| ")[1:]],
        ["```", *joined(","), "```"],
        "\n\n".join(joined("\t")).split("\n"),
    ],
)
def test_a_table_is_found_among_prose_with_commas(lines):
    above, below = "Hi there, please write to each of them", "Keep it short, and say thanks to them"
    table, rest = find_table("\n".join([above, *lines, below]))
    assert (table.headers, table.rows, address_columns(table)) == (HEADERS, ROWS, [1])
    assert rest == f"{above}\n{below}"


@pytest.mark.parametrize(
    "broken",
    [
        "Cy,,5",
        "Cy",
        "Cy,cy@,1,200",
        "Cy van der Berg,none known,a price still to be agreed",
        "cy@example.com",
    ],
)
def test_a_broken_row_stays_in_the_table(broken):
    head, ana, bo = joined(",")
    for lines in ([head, broken, ana, bo], [head, ana, broken, bo], [head, ana, bo, broken]):
        table, rest = find_table("\n".join(["Write to each", *lines]))
        is_plain_word = broken == "Cy" and lines[-1] == broken  # which may be a note
        assert is_plain_word or (len(table.rows), rest) == (3, "Write to each"), lines


@pytest.mark.parametrize(
    "text",
    [
        "Email ana@example.com, bo@example.com\n- it ships Monday, at nine",
        "to: ana@example.com, bo@example.com\ncc: cy@example.com, di@example.com",
        "Tell Ana that the contact is\nBo, bo@example.com",
        "Email Ana\nPrivate:\n" + "\n".join(joined("\t")),
        "Email Ana\n" + "\n".join(f"> {line}" for line in joined(",")),
    ],
)
def test_other_lines_with_addresses_are_no_table(text):
    assert find_table(text) is None


def test_the_marks_of_a_markdown_table_are_not_its_text():
    text = "| **Name** | Email |\n|---|---|\n| **Ana** | [a@example.com](mailto:a@example.com) |"
    table = find_table(text).table
    assert (table.headers, table.rows) == (("Name", "Email"), (("Ana", "a@example.com"),))


def test_columns_without_a_name_or_with_the_same_get_their_own():
    assert find_table("\n".join(joined("\t")[1:])).table.headers[2] == "Column 3"
    twice = find_table("Email,Price,price\nana@example.com,1,2")
    assert twice.table.headers == ("Email", "Price", "price 3")


@pytest.mark.parametrize("seed", range(40))
def test_what_a_spreadsheet_exports_comes_back_cell_for_cell(seed):
    dice = random.Random(seed)
    cells = ["1,200", 'a "b"', "x; y", "two\nlines", "", "Ünï", "a | b", "very long words of text"]
    rows = [
        (f"P{n}", dice.choice(cells), f"p{n}@example.com", dice.choice(cells))
        for n in range(dice.randint(2, 9))
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=dice.choice("\t,;")).writerows([("Who", "A", "Mail", "B"), *rows])
    table, rest = find_table(text.getvalue())
    assert table.rows == tuple(tuple(" ".join(cell.split()) for cell in row) for row in rows)
    assert not rest.strip()
