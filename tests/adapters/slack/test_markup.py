import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.slack.content import markup_of, quoted_markup
from adapters.slack.markup import escape, plain, unescape, unread_in
from adapters.slack.mrkdwn import from_field, from_mrkdwn


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("to <mailto:tomas@example.com|tomas@example.com>", "to tomas@example.com"),
        ("<mailto:real@example.com|shown@example.com>", "real@example.com"),
        ("<mailto:tomas@example.com?subject=Hi|Tomas>", "Tomas <tomas@example.com>"),
        ("R&amp;D spend &lt; 5k", "R&D spend < 5k"),
        ("type &amp;lt; and &lt;@U1&gt;", "type &lt; and <@U1>"),
        ("<https://x.example/q?a=1&amp;b=2|the quote>", "the quote (https://x.example/q?a=1&b=2)"),
        ("<https://example.com/a>", "https://example.com/a"),
        ("<http://setup.py|setup.py>", "setup.py"),
        ("<https://example.com/a/long/path|example.com/a/…>", "https://example.com/a/long/path"),
        ("<tel:+15550100|+1 555 0100>", "+1 555 0100"),
        ("ask <@U1> and <@U2|ines> in <#C1|sales>", "ask @O & L and @ines in #sales"),
        ("<!here> <!subteam^S1|@ops>", "@here @ops"),
        ("<!date^1^{date}|1 March>", "1 March"),
        ("• one\n    ◦ two • three", "- one\n    - two • three"),
    ],
)
def test_markup_becomes_what_the_person_meant(markup, text):
    assert plain(markup, {"U1": "O & L"}) == text


def section(*elements):
    typed = [{"type": "text", "text": one} if isinstance(one, str) else one for one in elements]
    return {"type": "rich_text_section", "elements": typed}


def test_blocks_are_preferred_and_keep_their_structure():
    parts = [
        section("Email ", {"type": "link", "url": "mailto:a@example.com"}, "\n"),
        {
            "type": "rich_text_list",
            "style": "ordered",
            "offset": 1,
            "elements": [section({"type": "text", "text": "R&D <5k", "style": {"bold": True}})],
        },
        {
            "type": "rich_text_list",
            "style": "bullet",
            "indent": 1,
            "elements": [
                section({"type": "user", "user_id": "U1"}, {"type": "emoji", "unicode": "1f44d"}),
                section({"type": "text", "text": "40", "style": {"strike": True}}, " 14 chairs"),
            ],
        },
        section("Is it\nready?") | {"type": "rich_text_quote"},
    ]
    markup = markup_of({"text": "unused", "blocks": [{"type": "rich_text", "elements": parts}]})
    assert plain(markup, {"U1": "Oskar"}).splitlines() == [
        "Email a@example.com",
        "2. R&D <5k",
        "  - @Oskar👍",
        "  - ~~40~~ 14 chairs",
        "> Is it",
        "> ready?",
    ]


@given(st.lists(st.sampled_from([*"&<>|@#!; \na", "amp", "lt", "gt", "U1"])).map("".join))
def test_typed_text_comes_back_as_typed(text):
    assert unescape(escape(text)) == text
    assert plain(escape(text), {}) == text.strip()


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("ready :tada: :+1::skin-tone-2: :flag-de: :-1:", "ready 🎉 👍🏻 🇩🇪 👎"),
        ("done:white_check_mark:", "done✅"),
        ("~$900~ $850, *by Friday*", "~~$900~~ $850, by Friday"),
        ("~see <https://a.example/~b|this>~", "~~see this (https://a.example/~b)~~"),
        ("run ```a :x:\n• ~b~``` now", "run \n```\na :x:\n• ~b~\n```\n now"),
    ],
)
def test_text_without_blocks_reads_like_its_blocks(typed, text):
    assert plain(from_mrkdwn(typed), {}) == text


@pytest.mark.parametrize(
    "typed",
    [
        "~5 to ~10, 10~20~30, ~/a or ~/b, ~~gone~~",
        "10:30:45, 1:100:2, a:b:c and `:tada:`",
        "2*3*4, *args, *.py or *.js, **bold**",
        "-5 degrees, @kaiholm",
        "```sh\nls\n```",
    ],
)
def test_what_only_looks_like_a_mark_stays(typed):
    assert plain(from_mrkdwn(typed), {}) == from_field(typed) == typed


def test_a_field_keeps_its_markdown_and_gets_its_emoji_back():
    assert from_field("*a* :tada: :param: ~b~") == "*a* 🎉 :param: ~~b~~"


def rich(*parts):
    return {"type": "rich_text", "elements": list(parts)}


def raw(text):
    return {"type": "raw_text", "text": text}


TABLE = {
    "type": "table",
    "rows": [
        [raw("Item"), raw("Change")],
        [
            rich(section({"type": "link", "url": "https://a.example", "text": "R&D | desk"})),
            {"type": "raw_number", "value": -5},
        ],
        [None, raw("two\nlines")],
    ],
}


@pytest.mark.parametrize(
    "message",
    [
        {"text": "prices", "attachments": [{"blocks": [TABLE]}, {"text": "ad"}]},
        {"text": "prices", "blocks": [TABLE]},
        {"blocks": [rich(section("prices")), TABLE]},
    ],
)
def test_a_pasted_table_is_read_wherever_slack_puts_it(message):
    assert plain(markup_of(message), {}).splitlines() == [
        "prices",
        "",
        "| Item | Change |",
        "|---|---|",
        "| R&D \\| desk (https://a.example) | -5 |",
        "|  | two lines |",
    ]


def test_code_handles_and_struck_words_keep_their_shape():
    struck = {"type": "text", "text": "40 ", "style": {"strike": True}}
    code = section("• a\n  ", {"type": "link", "url": "https://a.example"})
    parts = section({"type": "usergroup", "usergroup_id": "S1"}, " ", struck, "14\n")
    blocks = [rich(parts, code | {"type": "rich_text_preformatted"})]
    markup = markup_of({"text": "<!subteam^S1|@ops>", "blocks": blocks})
    assert plain(markup, {}) == "@ops ~~40~~ 14\n```\n• a\n  https://a.example\n```"


def test_what_cannot_be_read_is_named_and_stays_out_of_the_text():
    blocks = [rich(section("ok", {"type": "emoji", "name": "acme"})), {"type": "chart"}]
    markup = quoted_markup({"blocks": blocks, "attachments": [{"image_url": "https://a.example"}]})
    assert plain(markup, {}) == "ok"
    emoji, chart, picture = unread_in(markup)
    assert ("acme" in emoji, "chart" in chart, picture) == (True, True, "a picture")
