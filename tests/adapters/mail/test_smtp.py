import re
import ssl
from dataclasses import replace
from email import message_from_bytes, policy
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.events import Person
from adapters.mail.html import as_html
from adapters.mail.links import compose_links
from adapters.mail.mailer import build_mailer
from adapters.mail.message import build_message
from adapters.mail.smtp import SmtpMailer
from adapters.outgoing import Outgoing
from pipeline.errors import UserError
from pipeline.request import Attachment, Recipient
from tests.fakes.smtp import FakeSmtp

TOMAS, INES, AUDIT = "tomas@example.com", "ines@example.com", "audit@example.com"
LETTER = Outgoing(
    id="one",
    author=Person(id="web:me", address="mira@example.com"),
    author_name="Mira Voss",
    recipients=(
        Recipient(address=TOMAS),
        Recipient(address=INES, field="cc"),
        Recipient(address=AUDIT, field="bcc"),
    ),
    subject="Audit & review",
    body="Hi Tomas,\n\nR&D spend is < 5k:\n- 2 * 3 crates\n.\nFrom here on, €4 + tax. ",
)


@pytest.fixture
def smtp():
    with FakeSmtp() as server:
        yield server


def mailer(server):
    return SmtpMailer.from_url(server.url, "drafts@example.com")


async def test_the_approved_text_reaches_to_cc_and_a_hidden_bcc(smtp):
    delivery = await mailer(smtp).send(
        LETTER.but(in_reply_to="<a1@example.com>", references="<z@x>\r\nBcc: e@x <y@x>"), {}
    )
    [mail] = smtp.mails
    assert (delivery.status, delivery.accepted) == ("sent", (TOMAS, INES, AUDIT))
    assert (mail.recipients, mail.text) == ([TOMAS, INES, AUDIT], LETTER.body)
    assert b"audit@" not in mail.raw
    assert mail.message["From"] == "Mira Voss <drafts@example.com>"
    assert mail.message["Reply-To"] == "Mira Voss <mira@example.com>"
    assert mail.message["In-Reply-To"] == "<a1@example.com>"
    assert mail.message["References"] == "<z@x> <y@x> <a1@example.com>"
    assert mail.message["Date"].datetime and mail.message["Message-ID"]


async def test_a_shared_sender_gets_the_replies(smtp):
    await mailer(smtp).send(LETTER.but(sender="billing@example.com"), {})
    [mail] = smtp.mails
    assert (mail.sender, mail.message["Reply-To"]) == ("billing@example.com", None)


@pytest.mark.parametrize(
    ("fault", "value", "status", "stored"),
    [
        ("hang_up", "after_data", "unknown", 1),
        ("hang_up", "before_data", "not_sent", 0),
        ("refuse_data", "554 Looks like spam", "not_sent", 0),
        ("refuse", dict.fromkeys((TOMAS, INES, AUDIT), "550 No such user"), "not_sent", 0),
    ],
)
async def test_the_outcome_is_what_the_server_said(smtp, fault, value, status, stored):
    setattr(smtp, fault, value)
    delivery = await mailer(smtp).send(LETTER, {})
    assert (delivery.status, delivery.accepted, len(smtp.mails)) == (status, (), stored)
    assert delivery.detail or delivery.refused


async def test_a_retry_reaches_only_those_who_were_refused(smtp):
    smtp.refuse = {INES: "450 Mailbox busy"}
    first = await mailer(smtp).send(LETTER, {})
    assert (first.status, first.refused) == ("partly_sent", {INES: "450 Mailbox busy"})
    smtp.refuse = {}
    second = await mailer(smtp).send(LETTER.but(id="two", skip=first.accepted), {})
    assert (second.status, smtp.mails[1].recipients) == ("sent", [INES])
    assert smtp.mails[1].message["To"] == TOMAS


async def test_names_subjects_and_domains_in_any_script_arrive_whole():
    zoe = Recipient(name="Brandt, Zoë", address="zoe@straße.example")
    with FakeSmtp(smtputf8=False) as smtp:
        await mailer(smtp).send(LETTER.but(recipients=(zoe,), subject="Größe 42 – 見積もり"), {})
        refused = await mailer(smtp).send(LETTER.but(recipients=(zoe.but(address="ë@a.de"),)), {})
    [mail] = smtp.mails
    assert [to.display_name for to in mail.message["To"].addresses] == ["Brandt, Zoë"]
    assert (mail.subject, mail.recipients) == ("Größe 42 – 見積もり", ["zoe@xn--strae-oqa.example"])
    assert refused.status == "not_sent"


async def test_an_international_mailbox_goes_by_smtputf8(smtp):
    await mailer(smtp).send(LETTER.but(recipients=(Recipient(address="zoë@example.com"),)), {})
    assert smtp.mails[0].recipients == ["zoë@example.com"]
    assert "To: zoë@example.com".encode() in smtp.mails[0].raw


async def test_attachments_arrive_and_a_lost_one_stops_the_mail(smtp):
    quote = Attachment(name="Größe.pdf", media_type="application/pdf", size=3, sha256="abc")
    lost = await mailer(smtp).send(LETTER.but(attachments=(quote,)), {})
    assert lost.status == "not_sent" and "Größe.pdf" in lost.detail
    await mailer(smtp).send(LETTER.but(attachments=(quote,)), {"abc": b"\0\n\xff"})
    [part] = smtp.mails[0].message.iter_attachments()
    assert (part.get_filename(), part.get_content()) == ("Größe.pdf", b"\0\n\xff")


AWKWARD = [
    "\r\n",
    "\n",
    "\u2028",
    "Bcc: x@y.z",
    "=?utf-8?q?a=0D=0AX:_1?=",
    '"',
    ",",
    "é",
    "\\",
    " ",
]


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.sampled_from([*AWKWARD, "word " * 9]), max_size=5).map("".join))
def test_no_text_adds_a_header_or_a_recipient(text):
    def parsed(words):
        to = Recipient(name=words, address=TOMAS)
        letter = LETTER.but(subject=f"a{words}z", author_name=words, recipients=(to,))
        built = build_message(letter, {}, from_address="drafts@example.com")
        return message_from_bytes(built.as_bytes(), policy=policy.default)

    message = parsed(text)
    assert message.keys() == parsed("plain").keys()
    assert [to.addr_spec for to in message["To"].addresses] == [TOMAS]
    assert message["Subject"].split() == f"a{text}z".split()


def test_html_keeps_text_as_text_and_links_addresses():
    html = as_html('<b>R&D</b> see https://example.com/a_(b)?x=1&y="2.\n\n- one\n  - two')
    assert "&lt;b&gt;R&amp;D&lt;/b&gt;" in html
    assert '<a href="https://example.com/a_(b)?x=1&amp;y=">' in html
    assert re.search("<li>one<ul[^>]*><li>two</li></ul></li>", html)


@pytest.mark.parametrize("tls", ["starttls", "implicit"])
async def test_it_logs_in_over_tls(tls):
    with FakeSmtp(tls=tls, login=("mira", "s3cret")) as smtp:
        context = ssl.create_default_context()
        smtp.authority.configure_trust(context)
        trusting = replace(mailer(smtp), tls_context=context)
        assert (await trusting.send(LETTER, {})).status == "sent"
        with pytest.raises(UserError, match="login in SMTP_URL"):
            await replace(trusting, password="wrong").probe()


async def test_the_systems_certificates_are_not_read_again_for_each_mail(monkeypatch):
    with FakeSmtp(tls="starttls") as smtp:
        await mailer(smtp).send(LETTER, {})
        monkeypatch.delattr(ssl, "create_default_context")
        assert (await mailer(smtp).send(LETTER, {})).status == "sent"


@pytest.mark.parametrize(
    ("reply", "is_microsoft"),
    [
        ("535 5.7.139 Authentication unsuccessful, basic authentication is disabled.", True),
        ("550 5.7.30 Basic authentication is not supported for Client Submission.", True),
        ("535 5.7.8 Authentication credentials invalid", False),
    ],
)
async def test_microsofts_refusal_of_passwords_points_to_graph(reply, is_microsoft):
    with FakeSmtp(tls="starttls", login=("mira", "s3cret")) as smtp:
        smtp.refuse_login = reply
        delivery = await replace(mailer(smtp), password="other").send(LETTER, {})
    assert (delivery.status, reply in delivery.detail) == ("not_sent", True)
    assert ("GRAPH_CLIENT_ID" in delivery.detail) == is_microsoft


@pytest.mark.parametrize(("tls", "cause"), [(None, "offer TLS"), ("starttls", "certificate")])
async def test_off_loopback_nothing_goes_without_trusted_tls(monkeypatch, tls, cause):
    monkeypatch.setattr("adapters.mail.smtp.is_loopback", lambda host: False)
    with FakeSmtp(tls=tls) as smtp:
        delivery = await mailer(smtp).send(LETTER, {})
    assert (delivery.status, smtp.mails) == ("not_sent", [])
    assert cause in delivery.detail


@pytest.mark.parametrize(
    ("url", "sender", "named"),
    [
        ("http://127.0.0.1", "a@example.com", "SMTP_URL"),
        ("smtp://u:s3cret/x@127.0.0.1", "a@example.com", "SMTP_URL"),
        ("smtp://127.0.0.1", "", "MAIL_FROM"),
    ],
)
def test_a_bad_setting_is_named_without_its_secret(monkeypatch, url, sender, named):
    monkeypatch.setenv("SMTP_URL", url)
    monkeypatch.setenv("MAIL_FROM", sender)
    with pytest.raises(UserError, match=named) as error:
        build_mailer()
    assert "s3cret" not in str(error.value)


def test_two_transports_at_once_are_refused(monkeypatch):
    monkeypatch.setenv("SMTP_URL", "smtp://127.0.0.1")
    for name in ("TENANT_ID", "CLIENT_ID", "CLIENT_SECRET"):
        monkeypatch.setenv(f"GRAPH_{name}", "x")
    with pytest.raises(UserError, match="SMTP_URL and GRAPH_CLIENT_ID"):
        build_mailer()


def test_compose_links_carry_the_whole_message_or_are_left_out():
    app, gmail, outlook = (parse_qs(urlsplit(link.url).query) for link in compose_links(LETTER))
    assert app["body"] == [LETTER.body.replace("\n", "\r\n")]
    assert (gmail["su"], gmail["bcc"]) == ([LETTER.subject], [AUDIT])
    assert (outlook["to"], outlook["body"]) == ([TOMAS], [LETTER.body])
    assert compose_links(LETTER.but(body="見" * 300)) == ()
    assert [link.label for link in compose_links(LETTER.but(format="whatsapp"))] == [
        "Open in WhatsApp"
    ]
