"""The Sources dialog: each sentence beside its notes, what became of the rest, and the checks."""

from collections.abc import Iterator

from adapters.cards import Block, Card, CheckResults, Item, Link, Text
from bot.cards.buttons import button
from bot.cards.findings import left_out_items
from bot.cards.wording import muted, shortened
from bot.domain.state import Conversation
from pipeline.draft import Sentence
from pipeline.limits import MAX_CHARACTERS
from pipeline.note import Note
from pipeline.notes.columns import usable_columns
from pipeline.request import Replace
from pipeline.text.markup import inline_text

MOST_BUTTONS = 4


def sources_dialog(conversation: Conversation, *, private: bool) -> Card:
    """`private` is for the author. A second approver sees only what the draft rests on."""
    checked = conversation.checked
    request = conversation.request
    # The author's background and feelings are not a colleague's business.
    shown = request.notes if private else (note.kept("fact", "pasted") for note in request.typed)
    notes = {note.id: note for note in shown if note}
    blocks: list[Block] = [
        _sentence(conversation, sentence, [notes[n] for n in sentence.cites if n in notes], private)
        for sentence in checked.draft.sentences
        if sentence.role == "body" and any(map(str.isalnum, sentence.text))
    ]
    blocks += [muted(f"Worked out: {line}") for line in checked.worked_out]
    blocks += _for_the_author(conversation) if private else ()
    return Card(
        kind="dialog", title="Sources", blocks=(*blocks, CheckResults(checks=checked.checks))
    )


def _sentence(
    conversation: Conversation, sentence: Sentence, cited: list[Note], private: bool
) -> Item:
    quotes = [f"{note.speaker}: {note.text}" if note.speaker else note.text for note in cited]
    quotes += ["(the author's own words)"] * sentence.own
    links = (
        Link(label=f"Message from {note.speaker or 'the thread'}", url=note.link)
        for note in cited
        if note.link
    )
    buttons = (
        button(conversation, _leave_out(note, alone=len(cited) == 1), "leave_out", note.id)
        for note in cited[: MOST_BUTTONS * private]
    )
    return Item(
        text=inline_text(sentence.text) if conversation.checked.draft.markdown else sentence.text,
        quotes=tuple(quotes) or ("(a courtesy, from no note)",),
        links=tuple(dict.fromkeys(links)),
        buttons=tuple(buttons),
    )


def _leave_out(note: Note, *, alone: bool) -> str:
    return "Leave out" if alone else f"Leave out “{shortened(note.text, 24)}”"


def _for_the_author(conversation: Conversation) -> Iterator[Block]:
    request = conversation.request
    checked, cited = conversation.checked, conversation.checked.draft.cited
    missing = {id_ for each in checked.findings if each.sentence is None for id_ in each.note_ids}
    if lacking := tuple(note.text for note in request.facts if note.id in missing - cited):
        yield Item(text="Not in the draft", quotes=lacking)
    typed = (note for note in request.typed if not note.file or note.kept())
    own = (note for note in typed if note.origin != "column")
    context = [words for note in own if (words := note.words("context", "command"))]
    if context := [*context, *checked.background]:
        yield Item(text="Taken as instructions or background", quotes=tuple(context))
    if any(note.origin == "quoted" and note.id not in cited for note in request.notes):
        yield muted("The pasted mail was read as background.")
    if columns := [note.text for note in usable_columns(request).values()]:
        yield muted(f"Columns that the draft may use: {', '.join(columns)}")
    corrections = [each for each in request.amendments if isinstance(each, Replace)]
    if corrections:
        yield Text(text="Corrected by you", style="strong")
        yield from (muted(f"“{each.words}” is now “{each.new}”") for each in corrections)
    yield from left_out_items(conversation, length=MAX_CHARACTERS)
    yield from (muted(f"Bcc: {each.label}") for each in request.recipients if each.field == "bcc")
