import time
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.author import Author
from pipeline.notes.addresses import people_in
from pipeline.notes.pasted import find_pasted
from pipeline.notes.read import read_request
from pipeline.steps import SetNotes

SAM = Author(now=datetime(2027, 3, 8, 9, tzinfo=UTC), name="Sam Okafor", address="sam@example.com")
NOTES = "Reply to this\n- the samples ship on 12 March\n\n"
ANA = "to Ana Diaz <ana@client.example>"
TOM = "cc Tom Berg <tom@client.example>"


def read(text):
    lines = text.split("\n")
    found = find_pasted(lines, SAM)
    theirs = found.header | found.body
    own = [line for at, line in enumerate(lines) if line.strip() and at not in theirs]
    return own, [lines[at] for at in sorted(found.unsure)], found.mail


def offers(mail):
    return [f"{person.field} {person.label}" for person in mail.offered]


@pytest.mark.parametrize(
    "header",
    [
        "From: Diaz, Ana <ana@client.example>\nSent: 05 March 2027 16:52\nTo: Sam Okafor\n"
        "Cc: Tom Berg <tom@client.example>\nSubject: Samples",
        "-----Original Message-----\nFrom: Ana Diaz [mailto:ana@client.example]\n"
        "Sent: Monday, March 8, 2027 10:05 AM\nTo: Sam Okafor <sam@example.com>; Tom Berg\n"
        "<tom@client.example>\nSubject: Samples",
        "Von: Ana Diaz <ana@client.example>\nGesendet: Montag, 1. März 2027 09:00\nAn: Sam Okafor\n"
        "Cc: Tom Berg <tom@client.example>\nBetreff: Samples",
        "Début du message réexpédié :\n\nDe: Ana Diaz <ana@client.example>\nObjet: Samples\n"
        "Date: 1 mars 2027 à 10:12:08 UTC+1\nÀ: sam@example.com,\nTom Berg <tom@client.example>",
        "-------- Välitetty viesti --------\nAihe: \tSamples\nPäiväys: \tMon, 1 Mar 2027 09:00:00\n"
        "Lähettäjä: \tAna Diaz <ana@client.example>\nVastaanottaja: \tsam@example.com\n"
        "CC: \tTom Berg <tom@client.example>",
        "差出人：Ana Diaz <ana@client.example>\n日付：2027/03/01 9:00\n件名：Samples\n"
        "宛先：sam@example.com, Tom Berg <tom@client.example>",
        "*From:* Ana Diaz <ana@client.example>\n\n*Sent:* 1 March 2027 09:00\n\n"
        "*To:* Tom Berg <tom@client.example<mailto:tom@client.example>>\n\n*Subject:* Samples",
        "----- Forwarded Message ----- From: Ana Diaz <ana@client.example>To: Tom Berg "
        "<tom@client.example>Sent: Monday, March 1, 2027, 09:26:50 AM GMT+1Subject: Samples",
        "From: Ana Diaz <ana@client.example>\nCc: Tom Berg <tom@client.example>\nSubject: Samples",
    ],
)
def test_a_header_block_is_read_in_any_language(header):
    own, unsure, mail = read(f"{NOTES}{header}\n\nWhen do they ship?\n\nWe are ready.")
    assert (own, unsure) == (NOTES.strip().split("\n"), [])
    assert (mail.subject, offers(mail)) == ("Samples", [ANA, TOM])


@pytest.mark.parametrize("mark", ["> ", ""])
@pytest.mark.parametrize(
    "attribution",
    [
        "On Mon, Mar 1, 2027 at 9:00 AM Ana Diaz <ana@client.example> wrote:",
        "On Mon, Mar 1, 2027 at 11:10 PM Ana Diaz <ana@client.example>\nwrote:\n",
        "On Mon, Mar 1, 2027 at 11:10 PM Ana Diaz <\nana@client.example> wrote:",
        "Am Mo., 1. März 2027 um 09:00 Uhr schrieb Ana Diaz <ana@client.example>:",
        "Ana Diaz <ana@client.example> schrieb am Mo., 1. März 2027, 09:00:",
        'Le 01/03/2027 12:46, "Diaz, Ana" <ana@client.example> a écrit :',
        "2027-03-01 8:48 GMT+01:00 Ana Diaz <ana@client.example>:",
        "Ana Diaz <ana@client.example>\nMon, Mar 1, 9:00 AM (2 days ago)\nto me\n",
    ],
)
def test_an_attribution_names_the_sender(attribution, mark):
    own, unsure, mail = read(f"{NOTES}{attribution}\n{mark}We are ready.")
    assert (own, unsure, offers(mail)) == (NOTES.strip().split("\n"), [], [ANA])


@pytest.mark.parametrize(
    "notes",
    [
        "Email ana@client.example the call is at 10:30\n- bring the form",
        "Email Ana <ana@client.example> about 12 March 2027 at 10:30:\nbring the form",
        "To: ana@client.example\nCc: tom@client.example\nSubject: 12 March 2027 10:30\n\nwe ship",
        "From: help@example.com\nTo: ana@client.example\nSubject: Samples\n\nwe ship today",
        "Invite the team\nDate: 12 March 2027\nTime: 10:30\nContact: ana@client.example\n\nok",
        "Invite the team\nWhen: 12 March 2027 10:30\nWhere: Room 4\nRSVP: ana@client.example\n\nok",
        "Email the florist\nTo: Mum\nFrom: Sam\nDate: 12 March 2027\n\nno lilies",
        "Tell Ana\nFrom: London\nTo: Paris\nLeaves: 12 March 2027 10:30\n\nbring a passport",
        "call with Ana and Tom\n>> recap to both\n- we ship today",
        "Tell Ana to run\n```\n> npm install\n```",
        "Tell Ana\n--- Agenda ---\nAgenda for 12 March 2027 at 10:30:\nbudget",
        "From: Billing <billing@brand.example>\nEmail ana@client.example that we ship today",
        "From: Billing <billing@example.com>\nwe ship today",
        "Email Sam Lee\nHi Sam,\nwe ship today",
    ],
)
def test_ordinary_notes_start_no_paste(notes):
    assert find_pasted(notes.split("\n"), SAM) == (set(), set(), set(), None)


def test_notes_around_and_between_quoted_lines_are_the_authors():
    own, unsure, _ = read(
        "Reply\nOn 1 Mar 2027, at 16:15, Ana Diaz wrote:\n> Chairs?\nYes, 40.\n> When?\n\n12 March."
    )
    assert (own, unsure) == (["Reply", "Yes, 40.", "12 March."], [])


@pytest.mark.parametrize(
    "below", ["\n\nAna\n\nSay yes.", "\n\n------\nSay yes.", "\n\nsay yes", "\n\n- Say yes"]
)
def test_what_may_be_notes_below_an_unmarked_mail_is_unsure(below):
    header = "From: Ana Diaz <ana@client.example>\nSent: 1 March 2027 09:00\n\n"
    assert read(f"{NOTES}{header}Hi Sam,\n\nCan you come?{below}")[1] == [below.split("\n")[-1]]


def test_a_bare_body_that_greets_the_author_is_unsure():
    assert read(f"{NOTES}Hi Sam,\nCan you come?")[1] == ["Hi Sam,", "Can you come?"]


def test_a_strangers_from_line_at_the_top_may_open_a_mail():
    lines = ["From: Ana Diaz <ana@client.example>", "Can you come?", "", "say yes"]
    _, unsure, mail = read("\n".join(lines))
    assert (unsure, offers(mail)) == (list(filter(None, lines)), [ANA])


def test_the_authors_own_mail_offers_its_readers():
    _, _, mail = read(
        f"{NOTES}From: Sam Okafor <sam@example.com>\nSent: 1 March 2027 09:00\n"
        "To: Ana Diaz <ana@client.example>\nCc: Tom Berg <tom@client.example>, bad@@x\n\nSign it."
    )
    assert offers(mail) == [ANA, TOM]


def test_a_forward_offers_the_inner_sender_too():
    own, unsure, mail = read(
        f"{NOTES}From: Ana Diaz <ana@client.example>\nDate: 8 Mar 2027 08:31\n\nTake it?\n\n"
        "> From: Tom Berg <tom@client.example>\n> Is it true?\n\nIt is not."
    )
    assert (len(own), unsure, offers(mail)) == (2, ["It is not."], [ANA, TOM])


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Diaz, Ana <a@b.example>", ["Ana Diaz <a@b.example>"]),
        ("Pieter van den Bosch <p@b.example>", ["Pieter van den Bosch <p@b.example>"]),
        (
            "a@b.example,\nt@b.example and u@b.example.",
            ["a@b.example", "t@b.example", "u@b.example"],
        ),
        (
            "Diaz, Ana <a@b.example>, Berg, Tom <t@b.example>; Ines Roy",
            ["Ana Diaz <a@b.example>", "Tom Berg <t@b.example>", "Ines Roy"],
        ),
        ("Tom Berg, Ana Diaz (a@b.example)", ["Tom Berg", "Ana Diaz <a@b.example>"]),
        ("Tom, a@b.example", ["Tom", "a@b.example"]),
        ('"Acme, Inc." <a@b.example>', ['"Acme, Inc." <a@b.example>']),
        ('"boss@b.example" <x@c.example>', ["x@c.example"]),
        ("'a@b.example' <a@b.example>", ["a@b.example"]),
        ("Pat O'Neil <pat.o'neil@b.example>", ["Pat O'Neil <pat.o'neil@b.example>"]),
    ],
)
def test_lists_of_people(text, labels):
    assert [person.label for person in people_in(text)] == labels


PIECES = ["From: ", "To: ", "Ana <a@b.example>", "1 March 2027 09:00", "> ", ":", "-----", '"""']


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "\n", "\n", "\n", " ", ",", "x", "@", '"']), max_size=40))
def test_every_line_has_one_owner(pieces):
    lines = "".join(pieces).split("\n")
    found = find_pasted(lines, SAM)
    assert not found.header & found.body
    assert found.unsure <= found.body
    assert found.header | found.body <= set(range(len(lines)))


@pytest.mark.parametrize("piece", [*PIECES, "a@", "A: b\n", "\n", "a@b.example,\n", "---\n", "a, "])
@pytest.mark.usefixtures("uncollected")
def test_long_input_is_quick(piece):
    started = time.process_time()
    find_pasted(("Reply\nFrom: " + piece * (20_000 // len(piece))).split("\n"), SAM)
    assert time.process_time() - started < 2


@pytest.mark.parametrize("rule", ["", "-----Original Message-----\n"])
def test_a_lone_from_line_opens_a_mail_and_names_no_sender_of_ours(rule):
    notes = f"say no thanks\n\n{rule}From: Raj Mehta <raj@client.example>\nAny room on price?"
    request = read_request(SetNotes(text=notes), SAM)

    assert [note.text for note in request.facts] == ["say no thanks"]
    assert (request.sender, [p.address for p in request.offered]) == ("", ["raj@client.example"])
