"""What a second approver sees: the draft and its sources, never left-out notes or Bcc."""

from adapters.cards import Card, Text
from bot.cards.buttons import button
from bot.cards.checked import check_lines
from bot.cards.envelope import envelope
from bot.cards.notices import notice
from bot.cards.rows import rows_left_behind
from bot.cards.wording import shortened
from bot.domain.situation import Situation
from bot.domain.state import Conversation


def request_card(conversation: Conversation, situation: Situation) -> Card:
    return Card(
        kind="draft",
        title=f"{conversation.author.name} asks for your approval",
        blocks=(
            *envelope(conversation, situation, private=False),
            *check_lines(conversation.checked.checks),
            *rows_left_behind(conversation),
            Text(text="It goes out only once you have both approved it.", style="muted"),
        ),
        buttons=(
            button(conversation, "Approve", "countersign", style="primary"),
            button(conversation, "Return with a comment", "return", opens=True),
            button(conversation, "Sources", "sources", opens=True),
        ),
    )


def closed_request_card(conversation: Conversation, why: str) -> Card:
    subject = shortened(conversation.checked.draft.subject)
    about = f" (“{subject}”)" if subject else ""
    return notice(f"{conversation.author.name} asked you to approve a draft{about}. {why}")
