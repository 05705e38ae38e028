"""The card that shows a draft to its author."""

from adapters.cards import Block, Button, Card, Fields, Item, Text
from bot.cards.buttons import button
from bot.cards.changes import what_changed
from bot.cards.checked import check_lines, sources_of
from bot.cards.dialogs import style_label
from bot.cards.envelope import envelope, heading, is_private
from bot.cards.files import file_items
from bot.cards.findings import finding_items, left_out_items
from bot.cards.rows import before_approval
from bot.cards.saved import save_button
from bot.cards.wording import chat_hint, counted, muted, remarks, shortened, warning
from bot.domain.contacts import offered_recipients
from bot.domain.people import has_colleagues
from bot.domain.policy import domain_of, outside
from bot.domain.rows import unsent_rows
from bot.domain.situation import Situation
from bot.domain.state import Conversation
from bot.domain.terms import TEXT_ONLY, Terms, terms_of

MOST_LEFT_OUT = 5
MOST_SUMS = 6


def draft_card(conversation: Conversation, situation: Situation) -> Card:
    checked, terms = conversation.checked, terms_of(conversation, situation)
    held = warning("Held back: settle the points below, or edit the draft.")
    blocks = [
        *remarks(conversation),
        *([held] if checked.blocked else []),
        *envelope(conversation, situation, private=is_private(conversation)),
        *check_lines(checked.checks, sources_of(conversation.request, checked.draft)),
        *finding_items(conversation),
        *before_approval(conversation),
        *what_changed(conversation),
        *_small_print(conversation, situation),
        *file_items(conversation),
        *_recipient_prompts(conversation, situation),
        *_stated_terms(conversation, terms),
        *chat_hint(conversation),
    ]
    return Card(
        kind="blocked" if checked.blocked else "draft",
        title=heading(conversation),
        blocks=tuple(blocks),
        buttons=(
            *_approval_buttons(conversation, terms),
            button(conversation, "Revise", "revise", opens=True),
            button(conversation, "Edit", "edit", opens=True),
            button(conversation, "Sources", "sources", opens=True),
        ),
        menu=_menu(conversation, situation),
    )


def private_card(conversation: Conversation) -> Card | None:
    """What a card that others can read has to keep back."""
    request = conversation.request
    bcc = ", ".join(each.label for each in request.recipients if each.field == "bcc")
    if is_private(conversation) or not (bcc or request.left_out):
        return None
    blocks = [
        *([Fields(rows=(("Bcc", bcc),))] if bcc else []),
        *left_out_items(conversation, MOST_LEFT_OUT * 4),
    ]
    title = f"Draft {conversation.version}: only you can see this"
    return Card(kind="notice", title=title, blocks=tuple(blocks))


def no_reader_card(conversation: Conversation, terms: Terms) -> Card:
    """For a click on Approve that would otherwise close the request with nothing sent."""
    blocks = (Text(text=f"Nothing was sent. {terms.hand_back}"), _offer(conversation))
    text_only = button(conversation, "Just give me the text", "approve", terms.token + TEXT_ONLY)
    return Card(kind="notice", blocks=blocks, buttons=(text_only,))


def _small_print(conversation: Conversation, situation: Situation) -> list[Block]:
    checked, left_out = conversation.checked, conversation.request.left_out
    lines: list[Block] = [muted(f"Worked out: {line}") for line in checked.worked_out[-MOST_SUMS:]]
    lines += [muted(f"Assumed: {line}") for line in checked.assumed]
    shown = left_out_items(conversation, MOST_LEFT_OUT) if is_private(conversation) else []
    lines += shown
    if rest := len(left_out) - len(shown):
        notes = counted(rest, "more note" if shown else "note")
        lines.append(muted(f"Left out: {notes}, which Sources shows to the author."))
    if checked.background:
        words = ", ".join(f"“{shortened(each, 80)}”" for each in checked.background)
        lines.append(muted(f"Taken as background, and not repeated: {words}"))
    lines += [muted(f"Changed: {change}") for change in checked.changes]
    lines += [warning(remark) for remark in checked.remarks]
    if not checked.writer:
        why = "the model was not used" if situation.policy.model else "no model is set up"
        lines.append(muted(f"In your own words: {why}."))
    return lines


def _recipient_prompts(conversation: Conversation, situation: Situation) -> list[Block]:
    request, author = conversation.request, conversation.author
    prompts: list[Block] = []
    if offered_recipients(request, author.address):
        prompts.append(_offer(conversation))
    visible = [each for each in request.recipients if each.field != "bcc"]
    domains = {domain_of(each.address) for each in outside(visible, author, situation.policy)}
    if len(domains) > 1 and request.format == "email":
        text = f"People at {len(domains)} outside domains would see each other's addresses."
        move = button(conversation, "Move them to Bcc", "recipients", "bcc")
        prompts.append(Item(text=text, buttons=(move,)))
    return prompts


def _offer(conversation: Conversation) -> Item:
    offered = offered_recipients(conversation.request, conversation.author.address)
    choices = [button(conversation, f"Add {offered[0].address}"[:70], "recipients", "first")]
    if len(offered) > 1:
        choices.append(button(conversation, "Add all", "recipients", "all"))
    people = ", ".join(f"{each.label} in {each.field.title()}" for each in offered)
    return Item(text=f"Not added unless you say so: {people}", buttons=tuple(choices))


def _stated_terms(conversation: Conversation, terms: Terms) -> list[Block]:
    lines: list[Block] = []
    if terms.stale_word:
        lines.append(
            warning(
                f"It says “{terms.stale_word}”, but would go out on a later day than you wrote it."
            )
        )
    if terms.refusal:
        lines.append(warning(terms.refusal))
    if terms.lacks_reader:
        lines.append(muted(f"{terms.hand_back} Add one above."))
    elif terms.hand_back:
        lines.append(muted(f"{terms.hand_back} Approve gives you the final text to send yourself."))
    elif conversation.request.send_at and not terms.send_at:
        lines.append(warning("Its send time has passed, so Approve sends it now."))
    if conversation.reached and not conversation.request.merge:
        reached = counted(len(conversation.reached), "recipient")
        lines.append(warning(f"It already reached {reached}, who will not get it again."))
    if second := _about_second(conversation, terms):
        lines.append(warning(second) if conversation.phase == "second_approval" else muted(second))
    return lines


def _about_second(conversation: Conversation, terms: Terms) -> str:
    second = conversation.second
    yours = "You approved it. " if conversation.approved_by(conversation.author) else ""
    if second is None:
        return f"{yours}It needs a second approver." if terms.needs_second else ""
    if conversation.approved_by(second):
        return f"{second.name} approved it. It now needs your approval."
    if conversation.second_card_id:
        return f"{yours}Waiting for {second.name} to approve it."
    return f"Once you approve it, {second.name} is asked again."


def _approval_buttons(conversation: Conversation, terms: Terms) -> list[Button]:
    if conversation.checked.blocked:
        return []
    count = len(unsent_rows(conversation))
    if conversation.request.merge and not count:
        return []
    if terms.over_budget:
        return [button(conversation, "Check the budget again", "show")]
    if conversation.approved_by(conversation.author):
        if conversation.second:
            return [button(conversation, "Withdraw", "withdraw")]
        return [button(conversation, "Choose approver", "ask_second", style="primary", opens=True)]
    awaits_second = terms.takes_two and not conversation.approved_by(conversation.second)
    if terms.hand_back or awaits_second:
        label = "Approve"
    else:
        label = "Approve and schedule" if terms.send_at else "Approve and send"
    label += f" ({counted(count, 'mail')})" * bool(count)
    return [button(conversation, label, "approve", terms.token, style="primary")]


def _menu(conversation: Conversation, situation: Situation) -> tuple[Button, ...]:
    menu = [
        button(conversation, style_label(conversation, situation.policy), "restyle", opens=True)
    ]
    menu.append(button(conversation, "Schedule", "schedule", opens=True))
    if conversation.version > 1 or conversation.checked.variants:
        menu.append(button(conversation, "Other versions", "versions", opens=True))
    if has_colleagues(conversation.author):
        label = "Change approver" if conversation.second else "Ask a colleague to approve"
        menu.append(button(conversation, label, "ask_second", opens=True))
    if situation.policy.can_mail and conversation.author.address:
        menu.append(button(conversation, "Send me a test", "test"))
    return (
        *menu,
        save_button(conversation),
        button(conversation, "Discard", "discard", style="danger"),
    )
