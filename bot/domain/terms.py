"""What approving the current draft would do, worked out the same way for the card and the click.

The Approve button carries a token of the terms that its card stated. Where they have changed
since, the click shows the card again instead of acting on terms that nobody saw.
"""

from dataclasses import dataclass
from datetime import datetime

from adapters.outgoing import Outgoing
from bot.domain.contacts import offered_recipients
from bot.domain.people import name_of, zone_of
from bot.domain.phrases import day_word
from bot.domain.policy import STANDING_REFUSALS, by_chat, outside, sending_refusal
from bot.domain.rows import over_budget, readers_of, unsent_rows
from bot.domain.situation import Situation
from bot.domain.state import Conversation, Profile

TEXT_ONLY = "-text"  # after a token: the author wants the text although a reader is on offer
HIDDEN = "a Bcc recipient"


@dataclass(frozen=True)
class Terms:
    hand_back: str  # why nothing would be sent
    lacks_reader: bool  # but for that it could be sent, and one is on offer
    refusal: str  # why it may not be sent as it stands
    over_budget: str  # for one message each, which is then not offered for approval
    send_at: datetime | None
    stale_word: str  # "tomorrow", in a draft that would go out on another day
    needs_second: bool  # by the admin's rule
    takes_two: bool  # by that rule, or by the author's choice

    @property
    def token(self) -> str:
        route = "keep" if self.hand_back else "later" if self.send_at else "now"
        return route + "-two" * self.takes_two + "-day" * bool(self.stale_word)


def terms_of(conversation: Conversation, situation: Situation) -> Terms:
    request, policy, now = conversation.request, situation.policy, situation.now
    outgoing = to_everyone(conversation, situation.profile)
    hand_back = _why_hand_back(outgoing, situation, conversation.place.audience == "private")
    if request.merge and by_chat(outgoing):
        hand_back = "One message each goes only by email."
    planned = request.send_at
    send_at = planned if planned and planned > now and not hand_back else None
    zone = zone_of(situation.profile)
    same_day = (send_at or now).astimezone(zone).date() == request.written_at.astimezone(
        zone
    ).date()
    ruled = conversation.versions[-1].plan.message_type in policy.approval.types or (
        policy.approval.outside and bool(outside(outgoing.recipients, conversation.author, policy))
    )
    needs_second = ruled and not hand_back
    # A look-up that failed is no reason to refuse: sending asks the directory and the rules afresh.
    unconfirmed = conversation.author.standing == "unknown"
    refusal = "" if hand_back or unconfirmed else sending_refusal(outgoing, policy)
    too_many = over_budget(conversation, situation) if request.merge and not hand_back else ""
    if request.merge and not unsent_rows(conversation):
        refusal = "No row of the table is left to send. Reply with a corrected table."
    return Terms(
        hand_back=hand_back,
        lacks_reader=bool(hand_back) and _offer_would_do(conversation, outgoing, situation),
        refusal=refusal or too_many,
        over_budget=too_many,
        send_at=send_at,
        stale_word="" if same_day else day_word(f"{outgoing.subject}\n{outgoing.body}"),
        needs_second=needs_second,
        takes_two=needs_second or conversation.second is not None,
    )


def version_to_save(conversation: Conversation, profile: Profile, number: int) -> Outgoing:
    outgoing = outgoing_of(conversation.but(versions=conversation.versions[:number]), profile)
    return outgoing.but(id=f"{conversation.id}-draft-{number}")


def to_everyone(conversation: Conversation, profile: Profile) -> Outgoing:
    """With the rows of one message each as recipients: for the rules and the audit, not to send."""
    template = outgoing_of(conversation, profile)
    return template.but(recipients=(*readers_of(unsent_rows(conversation)), *template.recipients))


def outgoing_of(conversation: Conversation, profile: Profile) -> Outgoing:
    """For one message each, the template, with only those who are on every mail."""
    request, draft = conversation.request, conversation.checked.draft
    return Outgoing(
        id=f"{conversation.id}-{conversation.awaited}",
        author=conversation.author,
        author_name=name_of(profile),
        sender=request.sender,
        recipients=request.recipients,
        skip=() if request.merge else conversation.reached,
        format=request.format,
        subject=draft.subject,
        body=draft.body,
        markdown=draft.markdown,
        in_reply_to=request.quoted.message_id if request.quoted else "",
        references=request.quoted.references if request.quoted else "",
        attachments=request.attachments,
    )


def _offer_would_do(conversation: Conversation, outgoing: Outgoing, situation: Situation) -> bool:
    offered = offered_recipients(conversation.request, conversation.author.address)
    addressed = outgoing.but(recipients=tuple(offered[:1]))
    return (
        bool(offered)
        and not conversation.request.merge
        and not _why_hand_back(addressed, situation, private=True)
    )


def _why_hand_back(outgoing: Outgoing, situation: Situation, private: bool) -> str:
    if outgoing.format == "whatsapp":
        return "draftgate does not send WhatsApp messages."
    if outgoing.format == "sms":
        return "draftgate does not send text messages."
    if outgoing.author.standing in ("guest", "outsider"):
        return STANDING_REFUSALS[outgoing.author.standing]
    chat = by_chat(outgoing)
    if not chat and not situation.policy.can_mail:
        return "No mail server is set up."
    if missing := [
        (each.name or each.address) if private or each.field != "bcc" else HIDDEN
        for each in outgoing.recipients
        if not (each.chat if chat else each.address)
    ]:
        lacks = "I cannot post to" if chat else "I have no address for"
        return f"{lacks} {', '.join(missing)}."
    standing = situation.profile.standing_bcc
    if all(each.field == "bcc" and each.address in standing for each in outgoing.recipients):
        return "There is nobody to post it to." if chat else "There is no address to send it to."
    return ""
