"""The card that stands for a conversation as it is, and what it becomes afterwards."""

import re
from typing import assert_never

from adapters.cards import Card, Text
from bot.cards import outcome, progress
from bot.cards.buttons import button
from bot.cards.draft import draft_card
from bot.cards.envelope import envelope, heading, is_private
from bot.cards.notices import notice
from bot.cards.wording import muted, nothing_sent
from bot.domain.situation import Situation
from bot.domain.state import Conversation
from bot.domain.terms import HIDDEN

SHOWS_DRAFT = ("review", "second_approval", "waiting")
MOVED_ON = muted("Continued below.")


def live_card(conversation: Conversation, situation: Situation) -> Card:
    return without_bcc(_live_card(conversation, situation), conversation)


def earlier_card(conversation: Conversation, now: Conversation, situation: Situation) -> Card:
    """A draft that is only shown again has nothing to restore, and need not stand there twice."""
    if now.version == conversation.version and {now.phase, conversation.phase} <= {*SHOWS_DRAFT}:
        return Card(kind="earlier", blocks=(MOVED_ON,))
    return without_bcc(_earlier_card(conversation, situation), conversation)


def without_bcc(card: Card, conversation: Conversation) -> Card:
    """A refusal, a remark or a mail server's answer may name any recipient."""
    recipients = conversation.work.request.recipients if conversation.work else ()
    hidden = [re.escape(r.address) for r in recipients if r.field == "bcc" and r.address]
    if is_private(conversation) or not hidden:
        return card
    address = re.compile(rf"(?<![\w.+-])(?:{'|'.join(hidden)})", re.IGNORECASE)
    blocks = (
        block.but(text=address.sub(HIDDEN, block.text)) if isinstance(block, Text) else block
        for block in card.blocks
    )
    return card.but(blocks=tuple(blocks))


def _live_card(conversation: Conversation, situation: Situation) -> Card:
    match conversation.phase:
        case "new" | "working":
            return progress.working_card(conversation)
        case "offering":
            return progress.offer_card(conversation)
        case "asking" if progress.asks_about_bcc_in_public(conversation):
            return notice("I have asked the author a question in private.").but(kind="question")
        case "asking":
            return progress.question_card(conversation)
        case "stalled":
            return progress.stalled_card(conversation, situation.policy)
        case "refused":
            return progress.refused_card(conversation)
        case "review" | "second_approval":
            return draft_card(conversation, situation)
        case "waiting":
            return outcome.waiting_card(conversation, situation)
        case "sending":
            return outcome.sending_card(conversation, situation)
        case "undelivered" | "finished":
            if conversation.delivery:
                return outcome.delivery_card(conversation, situation, conversation.delivery)
            return outcome.handed_back_card(conversation, situation)
        case "discarded":
            return _discarded_card(conversation)
        case _:
            assert_never(conversation.phase)


def _earlier_card(conversation: Conversation, situation: Situation) -> Card:
    if conversation.phase == "asking" and not progress.asks_about_bcc_in_public(conversation):
        return progress.earlier_question_card(conversation)
    if conversation.phase in SHOWS_DRAFT:
        letter = envelope(conversation, situation, private=is_private(conversation))
        restore = button(conversation, "Restore this draft", "restore", conversation.version)
        return Card(
            kind="earlier",
            title=heading(conversation),
            blocks=(*letter, MOVED_ON),
            buttons=(restore,),
        )
    if conversation.phase == "undelivered":
        return _live_card(conversation, situation).but(kind="earlier", buttons=())
    return Card(kind="earlier", blocks=(*map(muted, conversation.remarks), MOVED_ON))


def _discarded_card(conversation: Conversation) -> Card:
    text = " ".join(conversation.remarks) or f"Discarded. {nothing_sent(conversation)}."
    number = conversation.version
    restore = (button(conversation, "Restore", "restore", number),) if number else ()
    return Card(kind="outcome", blocks=(Text(text=text),), buttons=restore)
