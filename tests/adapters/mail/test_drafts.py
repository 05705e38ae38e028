import pytest

from adapters.mail.mailer import build_mailer, drafts_mailbox
from pipeline.errors import UserError
from tests.fakes.mailboxes import FakeGmail, FakeGraph


@pytest.mark.parametrize("service", ["graph", "gmail"])
async def test_the_doctor_tries_a_draft_and_leaves_none(service, tmp_path, monkeypatch):
    async with FakeGraph() if service == "graph" else FakeGmail(tmp_path) as fake:
        for name in fake.env.keys() - {"REQUESTS_CA_BUNDLE"}:
            monkeypatch.setenv(name, fake.env[name])
        assert drafts_mailbox(build_mailer()) is None
        monkeypatch.setenv("DRAFTGATE_SAVE_TO_MAILBOX", "1")
        mailbox = drafts_mailbox(build_mailer())
        with pytest.raises(UserError, match=r"Mail\.ReadWrite|gmail\.compose"):
            await mailbox.probe_drafts("mira@example.com")
        fake.may_write = True
        assert "and deleted it" in await mailbox.probe_drafts("mira@example.com")
        assert (fake.drafts, fake.sent) == ({}, [])


def test_the_setting_needs_a_mailbox(monkeypatch):
    monkeypatch.setenv("DRAFTGATE_SAVE_TO_MAILBOX", "1")
    with pytest.raises(UserError, match="needs GRAPH_CLIENT_ID"):
        drafts_mailbox(None)
