import re
import time
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.text.document import Gap, List, Paragraph, parse
from pipeline.text.markup import for_format, hidden_addresses, inline_text, plain_text
from pipeline.text.spans import marked_spans

LINE = "**Due** *now*, ~~Monday~~, see [the map](https://example.com/a_b?x=1&y=2)"
LETTER = """\
## Your quote

| Item | Seats | Price |
|---|:-:|--:|
| **Team** plan | 40 | $4,200 |
| 導入 \\| setup | | $600 |

1. Sign
   by Friday
    * on `page_2`

2. Pay

> As agreed
```sh
  pay --now **all**
```"""


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("email", "Due now, ~~Monday~~, see the map (https://example.com/a_b?x=1&y=2)"),
        ("slack", "*Due* _now_, ~Monday~, see the map (https://example.com/a_b?x=1&y=2)"),
        ("whatsapp", "*Due* _now_, ~Monday~, see the map (https://example.com/a_b?x=1&y=2)"),
        ("teams", LINE),
    ],
)
def test_each_format_has_its_own_marks(name, expected):
    assert for_format(LINE, name) == expected


def test_the_plain_text_keeps_the_layout():
    assert plain_text(LETTER).split("\n") == [
        "Your quote",
        "",
        "Item          Seats   Price",
        "------------  -----  ------",
        "Team plan      40    $4,200",
        "導入 | setup           $600",
        "",
        "1. Sign",
        "   by Friday",
        "   - on page_2",
        "2. Pay",
        "",
        "> As agreed",
        "  pay --now **all**",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "a_b_c and _private",
        "f(*args, **kwargs) and g(*args,**kwargs)",
        "List<T> & <b>",
        "2 * 3 * 4, 2*3*4, 长*宽*高 and 2**8 + 2**4",
        "__init__ and __main__.py",
        "*.tar.* or src/**/*.py or **/test/**",
        r"C:\temp\*, \_ and &copy;",
        "items[0](x), [#12] and [a](javascript:alert(1))",
        "https://example.com/_a_/**b**?q=*c*",
        "***-**-1234, ****5678 and j***@example.com",
        "# of seats: 40\n# 5 is late",
        "-5 degrees\n+ 20% VAT",
        "$100\n- $20\n= $80",
        "> 50 seats cost less",
        "1997. A good year",
        "5. März passt",
        "    indented\n\tand tabbed",
        "*terms apply\nfrom $99*",
        "Sam | Sales | Acme\n---",
        "```\nnever closed",
    ],
)
def test_what_only_looks_like_markdown_stays_the_authors_characters(text):
    (block,) = parse(text)
    assert block.style == "plain"
    assert not any(span.looks for span in block.spans)
    assert plain_text(text) == for_format(text, "slack") == text


@pytest.mark.parametrize(
    ("markdown", "slack"),
    [
        ("**$4,200**/year", "*$4,200*/year"),
        ("**締切：**3月5日、これは**「重要」**です", "*締切：*3月5日、これは*「重要」*です"),
        ("**Date:**March 5", "*Date:*March 5"),
        ("***both*** and **bold *inner***", "*_both_* and *bold _inner_*"),
        (
            "**https://example.com/**, _https://a.example_",
            "*https://example.com/*, _https://a.example_",
        ),
        ("**two\nlines**", "*two*\n*lines*"),
        ("[**Pay**](https://a.example/x_(y))", "*Pay* (https://a.example/x_(y))"),
        ("[a@example.com](mailto:a@example.com)", "a@example.com"),
        ("`**x**` and **`y`**", "`**x**` and *`y`*"),
    ],
)
def test_marks_are_read_wherever_a_writer_puts_them(markdown, slack):
    assert for_format(markdown, "slack") == slack


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("| **Team** | | $4,200 |", "Team; $4,200"),
        ("|---|--:|", ""),
        ("**Do not reply.", "Do not reply."),
        ("Call us.**", "Call us."),
        ("Pass **kwargs to [it](https://a.example).", "Pass **kwargs to it (https://a.example)."),
    ],
)
def test_a_sentence_is_read_without_its_marks(sentence, words):
    assert inline_text(sentence) == words


def test_a_link_that_hides_its_address_is_listed():
    text = "[bank.example](https://evil.example) [a.example](https://a.example) https://b.example"
    assert hidden_addresses(parse(text)) == [("bank.example", "https://evil.example")]


def test_plain_text_is_not_read_as_markdown():
    paragraph, gap, bullets = parse("## **a**\n1. b\n2. c\n\n- d", markdown=False)
    assert [span.text for span in paragraph.spans] == ["## **a**\n1. b\n2. c"]
    assert (type(paragraph), type(gap), type(bullets)) == (Paragraph, Gap, List)


ATOMS = [
    *"*_~`[]()<>\\&#|!.\n aé1",
    *["**", "__", "~~", "](https://e.com/x)", " word ", "\n- ", "\n  2. ", "\n> ", "\n|-|-|\n"],
    *["\n```\n", "\n## ", "\n\n"],
]
texts = st.lists(st.sampled_from(ATOMS), max_size=25).map("".join)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(texts, st.sampled_from(["email", "slack"]))
def test_only_marks_are_ever_lost(text, name):
    def words(text):
        return Counter(re.findall(r"[^\W_]|[&<!]", text.replace("https://e.com/x", "")))

    assert words(for_format(text, name)) == words(text)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(texts)
def test_a_span_knows_where_it_stands(text):
    assert all(text.startswith(span.text, span.start) for span in marked_spans(text))


@pytest.mark.parametrize(
    "filler",
    [
        *"*_`[|- \n",
        *["*a ", "**a** ", "[a](", "[a](http://", "`` `", "http://", "http://(", "- a\n", "1. a\n"],
        *["a|b\n-|-\n", "```x\n", "> a\n", " __a_", "**-", "http://.", "[[a]"],
    ],
)
@pytest.mark.usefixtures("uncollected")
def test_reading_takes_linear_time(filler):
    def seconds(size):
        started = time.process_time()
        plain_text(filler * (size // len(filler)))
        return time.process_time() - started

    assert seconds(20_000) < 30 * seconds(2_000) + 0.5
