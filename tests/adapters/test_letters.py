"""One Markdown body, at every edge."""

import json
import re
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.cards import Card, Letter
from adapters.events import Person
from adapters.mail.links import compose_links
from adapters.mail.message import build_message
from adapters.outgoing import Outgoing
from adapters.slack import surfaces
from adapters.slack.rich_text import message as slack_blocks
from adapters.teams.render import adaptive_cards, approved_messages
from adapters.terminal.render import render
from adapters.web.letter import letter_html
from adapters.web.workbench import receipts
from pipeline.draft import Draft, Sentence
from pipeline.findings import Finding
from pipeline.note import Note
from pipeline.request import Recipient, Request
from tests.fakes.slack import limits, reading
from tests.fakes.teams import cards as teams

BODY = """\
Hi <Ana> & <!channel>,

The quote holds until **Friday**. See [the terms](https://example.com/t?a=1&b=2).

| Item | Price |
|---|--:|
| Oak desk | $410 |

1. Sign
   - page *two*
2. Pay ~~$900~~ $850"""


def outgoing(body=BODY, markdown=True, **details):
    ana = Recipient(address="ana@example.com")
    author = Person(id="web:sam")
    return Outgoing(
        id="1", author=author, author_name="Sam", recipients=(ana,), body=body, markdown=markdown
    ).but(**details)


def parts_of(mail):
    message = build_message(mail, {}, from_address="sam@example.com")
    return [part.get_content().replace("\r\n", "\n") for part in message.iter_parts()]


def card(body):
    return Card(kind="draft", title="Draft", blocks=(Letter(text=body, markdown=True),))


def in_slack(body):
    pages = surfaces.messages(card(body))
    for page in pages:
        limits.check_message(page["text"], page["blocks"], longest_text=4000)
    return "\n".join(reading.readable(page["blocks"]) for page in pages)


def in_teams(body):
    parts = adaptive_cards(card(body))
    for part in parts:
        assert not teams.problems(part)
        assert len(json.dumps(part, ensure_ascii=False).encode("utf-16")) < 80_000
    return "\n".join(map(teams.readable, parts))


def in_terminal(body):
    return "\n".join(line.plain for line in render(card(body))[0])


def test_a_mail_has_a_formatted_part_and_a_clean_one():
    text, html = parts_of(outgoing())
    assert "until Friday. See the terms (https://example.com/t?a=1&b=2)." in text
    assert "Oak desk   $410" in text
    assert not re.search(r"[*|]", text)
    for piece in (
        "Hi &lt;Ana&gt; &amp; &lt;!channel&gt;,",
        "<strong>Friday</strong>",
        '<a href="https://example.com/t?a=1&amp;b=2">the terms</a>',
        "<s>$900</s>",
    ):
        assert piece in html
        assert piece.replace("<a ", "") in letter_html(Letter(text=BODY, markdown=True))
    assert re.search(r'<td align="right"[^>]*>\$410</td>', html)
    assert re.search(r"<ol[^>]*><li>Sign<ul[^>]*><li>page <em>two</em></li></ul></li><li>", html)


def test_a_body_that_is_not_markdown_goes_as_it_was_approved():
    text, html = parts_of(outgoing(markdown=False))
    assert text.rstrip("\n") == BODY
    assert "**Friday**" in html
    assert "<table" not in html


def test_a_list_keeps_the_numbers_that_it_was_given():
    body = "3. c\n4. d\n9. i"
    assert re.findall(r'start="(\d)"', parts_of(outgoing(body))[1]) == ["3", "9"]
    assert all(body in show(body) for show in (in_slack, in_teams, in_terminal))


@pytest.mark.parametrize("show", [in_slack, in_teams, in_terminal, lambda body: card(body).text])
def test_every_card_shows_the_words_and_where_a_link_leads(show):
    shown = show(BODY)
    assert not re.search(r"[*|]|\]\(", shown)
    for words in ("Hi <Ana> & <!channel>,", "until Friday.", "Oak desk", "1. Sign", "page two"):
        assert words in shown
    assert re.search(r"the terms(” goes to| \()\s?https://example.com/t\?a=1&b=2", shown)


def test_posts_carry_looks_and_not_marks():
    post = outgoing().post
    slack = json.dumps(list(slack_blocks(post)))
    assert '{"type": "text", "text": "Friday", "style": {"bold": true}}' in slack
    assert '{"type": "link", "text": "the terms", "url": "https://example.com/t?a=1&b=2"}' in slack
    in_teams = json.dumps(approved_messages("", post, "Sam"))
    assert '"text": "Friday", "weight": "bolder"' in in_teams
    assert '"url": "https://example.com/t?a=1&b=2"' in in_teams
    assert "**" not in slack + in_teams


@pytest.mark.parametrize(
    ("name", "text"),
    [("email", "By Friday"), ("whatsapp", "By *Friday*"), ("teams", "By **Friday**")],
)
def test_a_compose_link_has_the_marks_of_its_app(name, text):
    links = compose_links(outgoing("By **Friday**", format=name))
    assert {unquote(link.url).rpartition("=")[2] for link in links} == {text}


@pytest.mark.parametrize("show", [in_slack, in_teams])
@pytest.mark.parametrize(
    "body",
    [
        "- word\n" * 2000,
        "- " + "**word** " * 2000 + "\n- b",
        "|a|b|\n|-|-|\n" + "|word|[x](https://example.com)|\n" * 500,
        "|a|b|\n|-|-|\n|c|" + "**word** " * 2000,
        f"[word](https://example.com/{'x' * 9000})",
    ],
    ids=["items", "item", "rows", "cell", "link"],
)
def test_a_long_message_is_shown_whole_within_the_limits(show, body):
    assert len(re.findall(r"word(?!”)", show(body))) == body.count("word")


ATOMS = [*"*_`|<>&\n a", "**", "~~", "[b](https://e.com)", "\n- ", "\n  2. ", "\n> ", "\n|-|-|\n"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*ATOMS, "\n```\n", "\n## ", "Z"]), max_size=20).map("".join))
def test_no_edge_loses_a_word_or_breaks_a_limit(body):
    shown = [in_slack(body), in_teams(body), in_terminal(body), *parts_of(outgoing(body))]
    assert {text.count("Z") for text in shown} == {body.count("Z")}


def test_the_workbench_marks_sentences_inside_the_formatting():
    sentences = (
        Sentence(text="**Pay $900.", before="", cites=(1,)),
        Sentence(text="Today.**"),
        Sentence(text="| a | b |", before="\n\n"),
        Sentence(text="|---|---|", before="\n"),
        Sentence(text="| Desk | $410 |", before="\n", cites=(1,)),
    )
    request = Request(written_at="2027-03-01T09:00Z", typed=(Note(id=1, text="$410"),))
    wrong = Finding(kind="changed_value", about="fact", span="$900", reason='"<No>"', sentence=0)
    bench = receipts(request, Draft(sentences=sentences, markdown=True), [wrong])
    html = letter_html(bench.letter, bench.sentences)
    assert '<strong><mark class="fault" title="&#34;&lt;No&gt;&#34;">$900</mark></strong>' in html
    assert "<strong>Today.</strong>" in html
    assert '<span data-cites="1">Desk</span>' in html
    assert '<span tabindex="0" data-label="1" data-cites="1">$410</span>' in html
