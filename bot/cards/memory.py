"""What the bot remembers of a person, and the reminders that they asked for."""

from adapters.cards import Action, Block, Button, Card, Item, Text
from bot.cards.buttons import button
from bot.cards.standing import full_status
from bot.cards.wording import muted
from bot.domain.facts import token_of
from bot.domain.state import Conversation, Profile
from pipeline.author import Voice

CHASE = "Chase this message"
CANNOT_SEE_REPLIES = "I cannot see replies, so check your inbox first."
_WITH_BUTTONS = 20  # a chat card has room for only so many


def facts_card(profile: Profile) -> Card:
    blocks: list[Block] = [
        Item(
            text=f"{at}. {fact.text}",
            buttons=(
                Button(label="Forget", action=Action(verb="forget_fact", argument=token_of(fact))),
            ),
        )
        for at, fact in enumerate(profile.facts, 1)
    ]
    if len(blocks) > _WITH_BUTTONS:
        blocks = [Text(text="\n".join(f"{n}. {f.text}" for n, f in enumerate(profile.facts, 1)))]
    how = "Say “change fact 1 to …” or “forget fact 1”. Only your own drafts use them."
    none = "Nothing yet. Say, for example, “remember that my booking link is …”."
    return Card(kind="notice", title="Your facts", blocks=(*blocks, muted(how if blocks else none)))


def fact_notice(what: str, quotes: list[str], remarks: list[str]) -> Card:
    blocks = (Item(text=what, quotes=tuple(quotes)), *map(muted, remarks))
    return Card(kind="notice", blocks=blocks)


def sample_items(voice: Voice) -> list[Item]:
    return [
        Item(
            text=("A message that you shaped" if each.source else "A sample that you gave me")
            + f", to {each.audience}" * bool(each.audience),
            quotes=(each.text,),
        )
        for each in voice.samples
    ]


def reminder_card(conversation: Conversation, profile: Profile) -> Card:
    to = conversation.summary.to_line
    about = f"A reminder about “{conversation.title}”" + f", to {to}" * bool(to)
    blocks: list[Block] = [Text(text=f"{about}. {full_status(conversation, profile)}")]
    buttons: tuple[Button, ...] = ()
    if conversation.phase == "finished":
        blocks.append(muted(CANNOT_SEE_REPLIES))
        follow_up = button(conversation, "Write a follow-up", "follow_up", opens=True)
        chase = button(conversation, "Draft a chase", "follow_up", CHASE, style="primary")
        buttons = (chase, follow_up) if conversation.outcome == "sent" else (follow_up,)
    return Card(kind="notice", blocks=tuple(blocks), buttons=buttons)
