import os
from uuid import uuid4

import pytest

from adapters.events import Person
from adapters.mail.mailer import build_mailer
from adapters.outgoing import Outgoing
from pipeline.request import Attachment, Recipient

pytestmark = pytest.mark.live


async def test_a_mail_with_a_file_is_accepted(use):
    use("SMTP_", "MAIL_FROM", "GRAPH_", "GMAIL_", "MICROSOFT_LOGIN_URL")
    if (mailer := build_mailer()) is None:
        pytest.skip("No way of sending is set: see docs/sending.md.")
    if not (address := os.environ.get("DRAFTGATE_TEST_ADDRESS")):
        pytest.skip("Set DRAFTGATE_TEST_ADDRESS to your own address; one mail goes there.")
    mail = Outgoing(
        id=uuid4().hex,
        author=Person(id="test:owner", name="draftgate", address=address),
        author_name="draftgate",
        recipients=(Recipient(address=address),),
        subject="A test of draftgate – 見積もり",
        body="This came from `make test-live`.",
        attachments=(Attachment(name="test.txt", media_type="text/plain", size=2, sha256="d"),),
    )

    await mailer.probe()
    delivery = await mailer.send(mail, {"d": b"Hi"})

    assert (delivery.status, delivery.accepted) == ("sent", (address,)), delivery
