"""The mail transport that the settings ask for."""

from adapters.mail.gmail import GmailMailer, GmailSettings
from adapters.mail.graph import GraphMailer, GraphSettings
from adapters.mail.own_mailbox import OwnMailbox
from adapters.mail.smtp import SmtpMailer, SmtpSettings
from adapters.ports import Mailer
from pipeline.errors import UserError
from pipeline.settings import EnvSettings


class DraftsSettings(EnvSettings):
    draftgate_save_to_mailbox: bool = False


def build_mailer() -> Mailer | None:
    smtp, graph, gmail = SmtpSettings.load(), GraphSettings.load(), GmailSettings.load()
    transports = {
        "SMTP_URL": smtp.smtp_url is not None,
        "GRAPH_CLIENT_ID": graph.configured,
        "GMAIL_SERVICE_ACCOUNT_FILE": gmail.configured,
    }
    if len(chosen := [setting for setting, is_set in transports.items() if is_set]) > 1:
        raise UserError(f"{' and '.join(chosen)} each choose a way to send mail. Keep only one.")
    if smtp.smtp_url is not None:
        return SmtpMailer.from_url(smtp.smtp_url.get_secret_value(), smtp.mail_from)
    if graph.configured:
        return GraphMailer(graph)
    return GmailMailer(gmail) if gmail.configured else None


def drafts_mailbox(mailer: Mailer | None) -> OwnMailbox | None:
    """Where Save to Drafts may write, if the admin has allowed that."""
    if not DraftsSettings.load().draftgate_save_to_mailbox:
        return None
    if not isinstance(mailer, OwnMailbox):
        raise UserError(
            "DRAFTGATE_SAVE_TO_MAILBOX needs GRAPH_CLIENT_ID or GMAIL_SERVICE_ACCOUNT_FILE."
        )
    return mailer
