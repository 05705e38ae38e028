"""The cards before there is a draft to show: working, asking, stalled, refused, add or new."""

from adapters.cards import Block, Button, Card, Input, Item, Text
from bot.cards.buttons import button
from bot.cards.envelope import is_private
from bot.cards.notices import notice, status
from bot.cards.wording import chat_hint, counted, muted, nothing_sent, remarks, shortened
from bot.domain.situation import Policy
from bot.domain.state import Conversation
from pipeline.request import Question


def working_card(conversation: Conversation) -> Card:
    is_first = conversation.work is None
    doing = "Reading your notes…" if is_first else "Working on it…"
    if not conversation.place.threaded:
        title = shortened(conversation.title)
        doing = f"New request. {doing}" if is_first else f"Continuing “{title}”…"
    if later := len(conversation.pending) - 1:
        doing += f" Then I will apply {counted(later, 'more change')}."
    return status(doing)


def asks_about_bcc_in_public(conversation: Conversation) -> bool:
    assert conversation.work is not None
    hidden = {each.name for each in conversation.work.request.recipients if each.field == "bcc"}
    return not is_private(conversation) and any(
        question.private
        or question.personal
        or (question.kind == "recipient" and question.quote in hidden)
        for question in _questions(conversation)
    )


def question_card(conversation: Conversation) -> Card:
    questions = _questions(conversation)
    blocks: list[Block] = [*remarks(conversation)]
    for at, question in enumerate(questions):
        choices = tuple(
            _answering(conversation, text, f"{at}.{index}")
            for index, text in enumerate(question.choices)
        )
        label = f"Answer {at + 1}" if len(questions) > 1 else "Answer"
        blocks += [
            _asked(questions, at).but(buttons=choices),
            Input(name=f"answer{at}", label=label),
        ]
    blocks += chat_hint(conversation) or [muted("Reply in this thread. I will wait.")]
    send = _answering(conversation, "Send answer", "typed")
    buttons = [send.but(style="primary", needs_inputs=True)]
    if all(question.kind != "no_facts" for question in questions):
        without = "Draft without them" if len(questions) > 1 else "Draft without it"
        buttons.append(_answering(conversation, without, "without"))
    buttons.append(button(conversation, "Discard", "discard"))
    return Card(
        kind="question", title=_title(questions), blocks=tuple(blocks), buttons=tuple(buttons)
    )


def earlier_question_card(conversation: Conversation) -> Card:
    questions = _questions(conversation)
    blocks = tuple(_asked(questions, at) for at in range(len(questions)))
    return Card(kind="earlier", title=_title(questions), blocks=blocks)


def stalled_card(conversation: Conversation, policy: Policy) -> Card:
    buttons = [button(conversation, "Retry", "retry", style="primary")]
    if policy.model:
        buttons.append(button(conversation, "Use my own words", "own_words"))
    if number := conversation.version:
        buttons.append(button(conversation, f"Back to draft {number}", "restore", number))
    buttons.append(button(conversation, "Discard", "discard"))
    kept = muted(f"Your notes are kept, and {nothing_sent(conversation).lower()}.")
    return Card(kind="notice", blocks=(*remarks(conversation), kept), buttons=tuple(buttons))


def refused_card(conversation: Conversation) -> Card:
    if not conversation.remarks:
        return notice("Ready for a new request. Send me your notes.")
    again = muted("Edit your message, or send the notes again.")
    return Card(kind="notice", blocks=(*remarks(conversation), again))


def offer_card(conversation: Conversation) -> Card:
    text = (
        f"“{shortened(conversation.title)}” is still open. Is this for that one, or a new request?"
    )
    buttons = (button(conversation, "Add to that one", "add"), button(conversation, "New", "new"))
    return Card(kind="notice", blocks=(Text(text=text),), buttons=buttons)


def _questions(conversation: Conversation) -> tuple[Question, ...]:
    assert conversation.work is not None
    return conversation.work.questions


def _title(questions: tuple[Question, ...]) -> str:
    many = f"{len(questions)} questions" if len(questions) > 1 else "One question"
    return f"{many} before I write"


def _asked(questions: tuple[Question, ...], at: int) -> Item:
    text, quote = questions[at].text, questions[at].quote
    return Item(
        text=f"{at + 1}. {text}" if len(questions) > 1 else text,
        quotes=() if quote in text else (shortened(quote, 400),),
    )


def _answering(conversation: Conversation, label: str, argument: str) -> Button:
    plain = button(conversation, shortened(label, 75), "answer", argument)
    return plain.but(action=plain.action.but(version=conversation.awaited))
