"""What opens from a button. Nothing here changes anything; its submit button does."""

from collections.abc import Callable

from adapters.cards import Action, Block, Card, Input, Item, Letter, Text
from adapters.events import Person
from bot.cards.buttons import button
from bot.cards.check import check_dialog
from bot.cards.envelope import FORMAT_CHOICES
from bot.cards.notices import GONE, not_yours, stale_version
from bot.cards.profile import profile_dialog
from bot.cards.rows import rows_dialog
from bot.cards.schedule import schedule_dialog
from bot.cards.sources import sources_dialog
from bot.cards.wording import muted
from bot.domain.situation import Policy, Situation
from bot.domain.state import Conversation, checked_of
from pipeline.limits import MAX_CHARACTERS
from pipeline.style.manners import PRESETS, SIZES, TONES

MOST_EARLIER_DRAFTS = 5
UNSET = "As it is"
SUBJECT_CHOICES = {"With a subject": True, "Without a subject": False}
IN_WORDS = {
    "language": "Such as German",
    "audience": "Such as a new customer",
    "purpose": "Such as getting a reply this week",
}


def dialog_for(situation: Situation, person_id: str, action: Action) -> Card:
    conversation = situation.conversation
    if not action.conversation:
        return profile_dialog(situation.profile) if action.verb == "profile" else check_dialog()
    if conversation is None or not conversation.versions:
        return _explanation(GONE)
    is_author = conversation.author.id == person_id
    is_second = conversation.second is not None and conversation.second.id == person_id
    may_read = is_author or (is_second and conversation.phase == "second_approval")
    if action.verb == "rows" and may_read:
        if action.version != conversation.version or not conversation.rows:
            return _explanation(stale_version(conversation))
        return rows_dialog(conversation, situation.profile, action.argument, private=is_author)
    if is_second and action.verb in ("sources", "return", "rows"):
        if action.version != conversation.version or conversation.phase != "second_approval":
            return _explanation("This request is closed.")
        return (
            sources_dialog(conversation, private=False)
            if action.verb == "sources"
            else _return(conversation)
        )
    if not is_author:
        return _explanation(not_yours(conversation, Person(id=person_id)))
    if action.version != conversation.version and action.verb in ("sources", "versions"):
        return _explanation(stale_version(conversation))
    if action.verb == "sources":
        return sources_dialog(conversation, private=True)
    if action.verb == "schedule":
        return schedule_dialog(conversation, situation.profile)
    build = FOR_THE_AUTHOR.get(action.verb)
    return build(conversation, situation.policy) if build else _explanation(GONE)


def _explanation(text: str) -> Card:
    return Card(kind="dialog", title="draftgate", blocks=(Text(text=text),))


def _form(conversation: Conversation, title: str, label: str, verb: str, *blocks: Block) -> Card:
    submit = button(conversation, label, verb, style="primary")
    return Card(kind="dialog", title=title, blocks=blocks, buttons=(submit,))


def _text(label: str, *, hint: str = "", value: str = "") -> Input:
    return Input(name="text", label=label, hint=hint, value=value, multiline=True, required=True)


def _revise(conversation: Conversation, policy: Policy) -> Card:
    hint = (
        "shorter · warmer · drop the discount"
        if policy.model
        else "change X to Y · add … · remove …"
    )
    ask = _text("What should change?", hint=f"{hint} · cc … · send Monday 9am")
    return _form(conversation, "Revise", "Revise", "revise", ask)


def _edit(conversation: Conversation, policy: Policy) -> Card:
    draft = conversation.checked.draft
    subject = [Input(name="subject", label="Subject", value=draft.subject)]
    has_subject = draft.subject or conversation.request.format == "email"
    marks = "**bold** · *italic* · [words](https://…) · a dash starts a list item"
    marks += " · {{Column}} is each row's own value" * bool(conversation.request.merge)
    body = _text("Message", hint=marks, value=draft.body).but(name="body")
    exact = muted("Your text is kept exactly. I point out where it differs from your notes.")
    return _form(
        conversation, "Edit", "Save", "edit", *(subject if has_subject else []), body, exact
    )


def _restyle(conversation: Conversation, policy: Policy) -> Card:
    def choice(name: str, *choices: str) -> Input:
        return Input(name=name, label=name.title(), value=UNSET, choices=(UNSET, *choices))

    blocks: list[Block] = [choice("format", *FORMAT_CHOICES), choice("subject", *SUBJECT_CHOICES)]
    if _has_writer(conversation, policy):
        polish = button(conversation, "Polish", "polish")
        blocks = [
            choice("tone", *TONES),
            choice("size", *SIZES),
            choice("preset", *PRESETS),
            *blocks,
            *(Input(name=name, label=name.title(), hint=hint) for name, hint in IN_WORDS.items()),
            Item(text="Or change none of these, and just tidy the wording.", buttons=(polish,)),
        ]
    return _form(conversation, style_label(conversation, policy), "Rewrite", "restyle", *blocks)


def style_label(conversation: Conversation, policy: Policy) -> str:
    return "Tone, size and format" if _has_writer(conversation, policy) else "Format"


def _has_writer(conversation: Conversation, policy: Policy) -> bool:
    return bool(policy.model) and not conversation.request.own_words


def _versions(conversation: Conversation, policy: Policy) -> Card:
    blocks: list[Block] = []
    for index, variant in enumerate(conversation.checked.variants):
        if variant.passed:
            use = button(conversation, "Use this one", "variant", index)
            title = f"Another way to put it: {variant.draft.subject}".rstrip(": ")
            blocks += [Item(text=title, buttons=(use,)), Letter.of(variant.draft)]
    earlier = list(enumerate(conversation.versions[:-1], start=1))[::-1]
    room = MAX_CHARACTERS
    for number, version in earlier[:MOST_EARLIER_DRAFTS]:
        draft = checked_of(version).draft
        restore = button(conversation, f"Restore draft {number}", "restore", number)
        blocks.append(
            Item(text=f"Draft {number}: {draft.subject}".rstrip(": "), buttons=(restore,))
        )
        if (room := room - len(draft.body)) > 0:
            blocks.append(Letter.of(draft))
    if len(earlier) > MOST_EARLIER_DRAFTS:
        blocks.append(muted("For an older one, reply “restore draft 1”."))
    none = [muted("No other version passed the checks.")]
    return Card(kind="dialog", title="Other versions", blocks=tuple(blocks or none))


def _ask_second(conversation: Conversation, policy: Policy) -> Card:
    own = conversation.author.address.casefold()
    eligible = tuple(each for each in policy.approval.approvers if each.casefold() != own)
    blocks: list[Block] = [
        Input(name="text", label="Who", hint="A name or address", choices=eligible, required=True),
        muted("They see the draft and its sources, never the left-out notes or Bcc."),
    ]
    if conversation.second:
        withdraw = button(conversation, "Withdraw", "withdraw")
        blocks.append(Item(text=f"You asked {conversation.second.name}.", buttons=(withdraw,)))
    return _form(conversation, "Second approver", "Ask", "ask_second", *blocks)


def _return(conversation: Conversation) -> Card:
    return _form(conversation, "Return the draft", "Return", "return", _text("Comment"))


def _follow_up(conversation: Conversation, policy: Policy) -> Card:
    held = conversation.offer.text if conversation.offer else ""
    notes = _text("Notes", hint="It goes to the same people, once you approve it.", value=held)
    return _form(conversation, "Follow-up", "Draft it", "follow_up", notes)


FOR_THE_AUTHOR: dict[str, Callable[[Conversation, Policy], Card]] = {
    "revise": _revise,
    "edit": _edit,
    "restyle": _restyle,
    "versions": _versions,
    "ask_second": _ask_second,
    "follow_up": _follow_up,
}
