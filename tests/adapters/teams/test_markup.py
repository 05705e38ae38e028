import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.teams.markup import read_html, read_text

REPLY = '<blockquote itemtype="http://schema.skype.com/Reply"><p>Draft 1</p></blockquote>'


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>To Ana</p>\r\n<ul>\r\n<li>one</li>\r\n<li>two</li></ul>", "To Ana\n- one\n- two"),
        ("<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>", "- a\n  - b\n- c"),
        ("<ul><li>a</li><ul><li>b</li></ul></ul>", "- a\n  - b"),
        ('<ol start="3"><li><p>a</p></li><li>b<br>more</li></ol>', "3. a\n4. b\n  more"),
        ("<ul><li>a<li>&nbsp;<li>b\n c</ul>after", "- a\n- b c\nafter"),
        ("<p>a</p><p>&nbsp;</p><p>b<br><br>c<br>\r\nd</p>", "a\n\nb\n\nc\nd"),
        ("<div>\n<div>a</div>\n<div>\n  b\n</div></div>", "a\nb"),
        ("<p>R&amp;D&nbsp;&lt; 5k &amp;lt;</p>", "R&D < 5k &lt;"),
        ("<p><b>4</b>0 <i>new</i> <u>seats</u></p>", "40 new seats"),
        ("<p>due <s>Monday</s> Friday</p>", "due ~~Monday~~ Friday"),
        ('<a href="mailto:a@example.com">b@example.com</a>', "a@example.com"),
        ('<a href="mailto:a@example.com?subject=x">Ana</a>', "Ana <a@example.com>"),
        ('<a href="https://example.com/?a&amp;b">quote</a>', "quote (https://example.com/?a&b)"),
        (
            '<a href="https://example.com/long">https://example.com/l…</a>',
            "https://example.com/long",
        ),
        ('<a href="http://example.com/">example.com</a>', "example.com"),
        ("<p>to Ana <ana@example.com></p>", "to Ana <ana@example.com>"),
        ('<p>ok <img itemtype="http://schema.skype.com/Emoji" alt="👍"></p>', "ok 👍"),
        ("<table><tr><td><p>seats</p></td>\n<td><p>40</p></td></tr></table>", "seats | 40"),
        ("<p>reply</p><blockquote><p>Hi</p><p>When?</p></blockquote>", "reply\n> Hi\n> When?"),
        (REPLY + "<p>shorter</p>", "shorter"),
        ("<p>a <b and <!-- c</p><!-- hidden -->", "a <b and <!-- c"),
        ("<pre>a\n  b</pre>", "```\na\n  b\n```"),
        (
            "<p>run</p><codeblock><code>a<br>&nbsp; b</code></codeblock><p>or <code>c*</code></p>",
            "run\n```\na\n  b\n```\nor `c*`",
        ),
        (
            "<table><tr><th></th><th>a|b</th><th>c</th></tr>"
            '<tr><td colspan="2">Total</td><td>-5</td></tr></table>',
            "|  | a\\|b | c |\n|---|---|---|\n| Total |  | -5 |",
        ),
        ('<ul><li>-5% <span style="text-decoration:line-through">a </span>b', "- -5% ~~a~~ b"),
    ],
)
def test_html_is_read_as_its_author_saw_it(markup, text):
    assert read_html(markup) == text


@pytest.mark.parametrize(
    ("sent", "text"),
    [
        ("Ana <ana@example.com>\r\n- a < b", "Ana <ana@example.com>\n- a < b"),
        ("https://example.com/?a=1&copy=2", "https://example.com/?a=1&copy=2"),
        ("<at>Ana</at>&nbsp;R&amp;D", "@Ana R&D"),
        ("due <date>, use a <div> there", "due <date>, use a <div> there"),
        ("to Ana\nabout seats<ul><li>one</li></ul>", "to Ana\nabout seats\n- one"),
    ],
)
def test_an_activitys_text_is_html_only_where_it_plainly_is(sent, text):
    assert read_text(sent) == text


WORDS = st.text("ab<>&;\"'é中-", min_size=1)


@given(st.lists(st.lists(WORDS, min_size=1).map(" ".join), min_size=1))
def test_every_list_item_comes_through_unchanged(items):
    markup = "".join(f"<li>{html.escape(item)}</li>" for item in items)
    assert read_html(f"<ul>{markup}</ul>").split("\n") == [f"- {item}" for item in items]


TAGS = ["ul", "ol", "li", "p", "a", "at", "s", "td", "tr", "pre", "blockquote", "br"]
PIECES = [f"<{close}{tag}>" for tag in TAGS for close in ("", "/")] + ["<![", "& ", "\n", "word"]


@given(st.lists(st.sampled_from(PIECES)))
def test_broken_html_loses_no_word(pieces):
    assert read_html("".join(pieces)).count("word") == pieces.count("word")
