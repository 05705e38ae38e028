import aiohttp
import pytest
from yarl import URL

from adapters.events import Person
from adapters.mail import own_mailbox
from adapters.mail.gmail import GmailMailer, GmailSettings
from adapters.mail.graph import GraphMailer, GraphSettings
from adapters.outgoing import Outgoing
from pipeline.errors import UserError
from pipeline.limits import MAX_ATTACHMENT_BYTES
from pipeline.request import Attachment, Recipient
from tests.fakes.mailboxes import FakeGmail, FakeGraph

MAIL = Outgoing(
    id="one",
    author=Person(id="teams:mira", name="Mira Voss", address="mira@example.com"),
    author_name="Mira",
    recipients=(
        Recipient(name="Brandt, Zoë", address="zoe@example.com"),
        Recipient(address="ines@example.com", field="cc"),
        Recipient(address="audit@example.com", field="bcc"),
    ),
    subject="Größe 42 – 見積もり",
    body="Forty seats come to $4,200.",
)
EVERYONE = ["zoe@example.com", "ines@example.com", "audit@example.com"]
graph_only = pytest.mark.parametrize("service", ["graph"], indirect=True)
gmail_only = pytest.mark.parametrize("service", ["gmail"], indirect=True)


@pytest.fixture(params=["graph", "gmail"])
async def service(request, tmp_path, monkeypatch):
    async with FakeGraph() if request.param == "graph" else FakeGmail(tmp_path) as fake:
        with monkeypatch.context() as patch:
            for name, value in fake.env.items():
                patch.setenv(name, value)
            yield fake


@pytest.fixture
def mailer(service):
    if isinstance(service, FakeGraph):
        return GraphMailer(GraphSettings.load())
    return GmailMailer(GmailSettings.load())


def with_file(size):
    attachment = Attachment(name="quote.pdf", media_type="application/pdf", size=size, sha256="d")
    return MAIL.but(attachments=(attachment,)), {"d": b"\xff" * size}


async def test_mail_leaves_the_authors_mailbox_and_reaches_bcc_unseen(service, mailer):
    delivery = await mailer.send(MAIL, {})
    [sent] = service.sent
    assert (delivery.status, list(delivery.accepted)) == ("sent", EVERYONE)
    assert (sent.mailbox, sent.recipients) == ("mira@example.com", EVERYONE)
    assert sent.message["Subject"] == MAIL.subject
    assert sent.message.get_body("plain").get_content().strip() == MAIL.body
    assert b"audit" not in sent.message.as_bytes()


async def test_a_shared_sender_is_the_mailbox(service, mailer):
    await mailer.send(MAIL.but(sender="support@example.com"), {})
    assert service.sent[0].mailbox == "support@example.com"


async def test_those_reached_earlier_are_not_reached_again(service, mailer):
    delivery = await mailer.send(MAIL.but(skip=("Zoe@example.com", "ines@example.com")), {})
    assert service.sent[0].recipients == list(delivery.accepted) == ["audit@example.com"]


@pytest.mark.parametrize("address", ["", "gus@partner.example", "not an address"])
async def test_an_author_with_no_mailbox_there_sends_nothing(service, mailer, address):
    delivery = await mailer.send(MAIL.but(author=MAIL.author.but(address=address)), {})
    assert (delivery.status, service.sent) == ("not_sent", [])
    assert "address" in delivery.detail


@pytest.mark.parametrize("status", [400, 403, 429])
async def test_a_refusal_is_not_sent_and_gives_the_reason(service, mailer, status):
    service.refuse = status
    delivery = await mailer.send(MAIL, {})
    assert (delivery.status, service.attempts) == ("not_sent", 1)
    assert "Not now." in delivery.detail


@pytest.mark.parametrize("fault", [500, 503, 504, "drop", "empty", "hang"])
async def test_an_unclear_outcome_is_unknown_and_not_repeated(service, mailer, monkeypatch, fault):
    if fault == "hang":
        monkeypatch.setattr(own_mailbox, "TIMEOUT", aiohttp.ClientTimeout(sock_read=0.3))
    service.after_sending = fault
    delivery = await mailer.send(MAIL, {})
    assert (delivery.status, delivery.accepted, len(service.sent)) == ("unknown", (), 1)


async def test_a_service_that_cannot_be_reached_is_not_sent(service, mailer):
    await FakeGmail.__aexit__(service)
    delivery = await mailer.send(MAIL, {})
    assert delivery.status == "not_sent"
    assert "could not be reached" in delivery.detail


@graph_only
async def test_graph_takes_two_megabytes_and_refuses_more_before_trying(service, mailer):
    assert (await mailer.send(*with_file(2_000_000))).status == "sent"
    delivery = await mailer.send(*with_file(2_500_000))
    assert (delivery.status, service.attempts) == ("not_sent", 1)
    assert "2 MB" in delivery.detail


@gmail_only
async def test_gmail_takes_the_largest_attachment_allowed(service, mailer):
    await mailer.send(*with_file(MAX_ATTACHMENT_BYTES))
    [attachment] = service.sent[0].message.iter_attachments()
    assert len(attachment.get_content()) == MAX_ATTACHMENT_BYTES


@graph_only
async def test_a_refused_token_is_not_used_again(service, mailer):
    await mailer.probe()
    service.entra.issued.clear()
    assert [(await mailer.send(MAIL, {})).status for _ in range(2)] == ["not_sent", "sent"]


@graph_only
async def test_a_wrong_secret_is_named(service):
    with pytest.raises(UserError, match=r"AADSTS7000215.*GRAPH_CLIENT_SECRET"):
        await GraphMailer(GraphSettings(graph_client_secret="wrong")).probe()


@gmail_only
async def test_missing_delegation_is_named(service, mailer):
    service.delegated = False
    assert "accepts the key" in await mailer.probe()
    assert "must delegate" in (await mailer.send(MAIL, {})).detail


@gmail_only
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_a_key_file_saved_on_windows_works(service, encoding):
    settings = GmailSettings.load()
    key = settings.gmail_service_account_file
    key.write_text(key.read_text(), encoding=encoding)
    assert (await GmailMailer(settings).send(MAIL, {})).status == "sent"


def test_half_set_graph_settings_name_what_is_missing(monkeypatch):
    monkeypatch.setenv("GRAPH_CLIENT_ID", "a")
    with pytest.raises(UserError, match="GRAPH_TENANT_ID and GRAPH_CLIENT_SECRET"):
        GraphSettings.load()


@pytest.mark.parametrize("content", [None, "", "[]", '{"type": "authorized_user"}'])
def test_a_bad_key_file_is_named(tmp_path, content):
    key = tmp_path / "key.json"
    if content is not None:
        key.write_text(content)
    with pytest.raises(UserError, match="GMAIL_SERVICE_ACCOUNT_FILE"):
        GmailMailer(GmailSettings(gmail_service_account_file=key))


async def test_mail_goes_through_the_proxy_unless_exempt(service, mailer, proxy, monkeypatch):
    assert (await mailer.send(MAIL, {})).status == "sent"
    assert (proxy.ports[-1], len(proxy.ports) > 1) == (URL(service.url).port, True)

    proxy.refusing = True
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert (await mailer.send(MAIL, {})).status == "sent"


@graph_only
@pytest.mark.parametrize("scheme", ["http", "https"])
async def test_a_refusal_by_the_proxy_is_not_sent_and_fails_the_probe(service, proxy, scheme):
    mailer = GraphMailer(GraphSettings(graph_url=service.url.replace("http", scheme)))
    await mailer._sign_in()
    proxy.refusing = True

    assert (await mailer.send(MAIL, {})).status == "not_sent"
    with pytest.raises(UserError, match="HTTPS_PROXY"):
        await mailer.probe()
