"""One message each: the count, the rows that stay behind, and every mail page by page."""

from collections import Counter

from adapters.cards import Block, Button, Card, Fields, Item, Letter, Links
from adapters.mail.links import compose_links
from adapters.outgoing import Delivery
from bot.cards.buttons import button
from bot.cards.wording import OUTCOMES, counted, muted, shortened, warning
from bot.domain.rows import delivery_of, good_rows, mail_for, unsent_rows
from bot.domain.state import Conversation, Profile
from bot.domain.terms import outgoing_of
from pipeline.draft import Draft
from pipeline.notes.columns import usable_columns
from pipeline.table import field
from pipeline.write.rows import Row, filled, used_columns

MOST_NAMED = 8
ROWS_A_PAGE = 10
BYTES_A_PAGE = 8000  # of mail, which leaves room for the rest in a Teams dialog
_LINKS = "links"  # before the number of a page


def first_mail(conversation: Conversation) -> Draft:
    """With no good row, the template."""
    merge, template = conversation.request.merge, conversation.checked.draft
    assert merge is not None
    rows = good_rows(conversation)
    return filled(merge.table, template, rows[0]) if rows else template


def rows_summary(conversation: Conversation) -> Item:
    merge, count = conversation.request.merge, len(good_rows(conversation))
    assert merge is not None
    column = merge.table.headers[merge.address]
    text = f"One message each: {counted(count, 'mail')}, to the addresses in the column “{column}”."
    read = button(conversation, "Read every row", "rows", opens=True)
    return Item(text=text + " This is the first." * (count > 1), buttons=(read,))


def with_links_button(conversation: Conversation) -> Button:
    label = "Send them myself" + " (findings open)" * conversation.checked.blocked
    return button(conversation, label, "rows", _LINKS, opens=True)


def rows_left_behind(conversation: Conversation) -> list[Block]:
    bad = [row for row in conversation.rows if row.problem]
    return _named([f"{row.label} is skipped: {row.problem}." for row in bad])


def before_approval(conversation: Conversation) -> list[Block]:
    request, lines = conversation.request, rows_left_behind(conversation)
    if request.merge is None:
        return lines
    table, count = request.merge.table, len(good_rows(conversation))
    used = {request.merge.address, *used_columns(table, conversation.checked.draft)}
    if unused := [field(table.headers[at]) for at in usable_columns(request) if at not in used]:
        lines.append(muted(f"Columns not used, which Edit can add: {', '.join(unused)}"))
    if request.recipients or request.attachments:
        lines.append(muted("Any other recipient or attachment above is on every mail."))
    if done := count - len(unsent_rows(conversation)):
        lines.append(warning(f"{done} of these went or may have gone, and will not go again."))
    return lines


def outcome_lines(conversation: Conversation) -> list[Block]:
    tried = [(row, delivery_of(conversation, row)) for row in good_rows(conversation)]
    counts = Counter(OUTCOMES[each.status if each else "not_sent"] for _, each in tried)
    failed = [
        f"{row.label}: {_status(row, each)}"
        for row, each in tried
        if each and each.status != "sent"
    ]
    tally = Fields(rows=tuple((status, f"{n} of {len(tried)}") for status, n in counts.items()))
    return [tally, *_named(failed), *rows_left_behind(conversation)]


def rows_dialog(conversation: Conversation, profile: Profile, page: str, *, private: bool) -> Card:
    """`private` is for the author. Compose links are theirs alone, as they hold any Bcc."""
    merge, rows = conversation.request.merge, conversation.rows
    assert merge is not None
    template = outgoing_of(conversation, profile)
    texts = (filled(merge.table, conversation.checked.draft, r).text for r in rows if not r.problem)
    longest = max((len("".join(text).encode()) for text in texts), default=1)
    has_links = private and page.startswith(_LINKS)
    page = page.removeprefix(_LINKS)
    room = BYTES_A_PAGE // 8 if has_links else BYTES_A_PAGE  # a link holds the text again
    size = max(1, min(ROWS_A_PAGE, room // max(longest, 1)))
    last = (len(rows) - 1) // size
    number = min(int(page), last) if page.isdecimal() else 0
    shown = rows[number * size :][:size]
    blocks: list[Block] = []
    for row in shown:
        if row.problem:
            blocks.append(warning(f"{row.label} is skipped: {row.problem}."))
            continue
        mail, delivery = mail_for(row, merge.table, template), delivery_of(conversation, row)
        head = [("Row", str(row.number)), ("To", row.address), ("Subject", mail.subject)]
        head += [("Status", _status(row, delivery))] if delivery else []
        blocks += [
            Fields(rows=tuple(each for each in head if each[1])),
            Letter(text=mail.body, markdown=mail.markdown, format=mail.format),
        ]
        is_unsent = delivery is None or delivery.status == "not_sent"
        if has_links and is_unsent and (links := compose_links(mail)):
            blocks.append(Links(links=links))
    place = f"Rows {shown[0].number} to {shown[-1].number} of {len(rows)}."
    if conversation.phase == "review":
        place += f" To take one out, reply “skip row {shown[0].number}”."
    blocks.append(Item(text=place, buttons=_page_buttons(conversation, number, last, has_links)))
    return Card(kind="dialog", title="Every row", blocks=tuple(blocks))


def _page_buttons(
    conversation: Conversation, number: int, last: int, has_links: bool
) -> tuple[Button, ...]:
    pages = {"Previous": number - 1, "Next": number + 1}
    pages |= {"Back 10 pages": number - 10, "Skip 10 pages": number + 10}
    return tuple(
        button(conversation, label, "rows", f"{_LINKS * has_links}{page}", opens=True)
        for label, page in pages.items()
        if 0 <= page <= last
    )


def _status(row: Row, delivery: Delivery) -> str:
    """Others may read it, so only the reader's own refusal is quoted."""
    refused = {address.casefold(): why for address, why in delivery.refused.items()}
    if delivery.status == "sent":
        why = ""
    elif delivery.status == "unknown":
        why = "It may have arrived, so I will not send it again."
    elif refused:
        why = f"Refused: {refused[row.key]}" if row.key in refused else "A copy was refused."
    else:
        why = delivery.detail
    return shortened(f"{OUTCOMES[delivery.status]}. {why}", 240)


def _named(lines: list[str]) -> list[Block]:
    rest = [muted(f"And {len(lines) - MOST_NAMED} more, which “Read every row” names.")]
    return [*map(warning, lines[:MOST_NAMED]), *rest * (len(lines) > MOST_NAMED)]
