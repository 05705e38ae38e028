"""One message each through a kill: every row goes at most once, and its status is true."""

import asyncio
import re
from collections import Counter

from tests.fakes.model import FakeModel, letter
from tests.fakes.office import Office, until

ROWS = 40  # twice, within a day's budget
TRIED = "Tried to send"
TEMPLATE = "Hi {{Name}},\n\nYour locker code is {{Code}}.[n2]\n\nBest,"


async def one_message_each(office: Office, model: FakeModel) -> list[str]:
    """A third of the way through, the sending replica is killed. In a second run both are."""
    return [*await _killed(office, model, both=False), *await _killed(office, model, both=True)]


async def _killed(office: Office, model: FakeModel, *, both: bool) -> list[str]:
    logged = [server.output.count(TRIED) for server in office.servers]
    slack, before = office.slack, len(office.smtp.mails)
    table = "\n".join(f"Pat{n},row{n}@example.com,K{n}Z" for n in range(ROWS))
    usual = model.defaults["write"]
    model.script("write", lambda c: letter(TEMPLATE) if "columns" in c.given else usual(c))
    model.script("table", {"use": "each", "words": "each of them", "private": []})
    notes, card = await office.draft(
        f"Write to each of them\n- your locker code is {{{{Code}}}}\nName,Email,Code\n{table}"
    )

    def kill_at_a_third() -> None:
        if len(office.smtp.mails) - before == ROWS // 3:
            for server, earlier in zip(office.servers, logged, strict=True):
                if both or server.output.count(TRIED) > earlier:
                    server.kill()

    office.smtp.before_reply = kill_at_a_third
    await slack.click(card, "Approve")
    await until(lambda: len(office.smtp.mails) - before >= ROWS // 3, 60)
    await asyncio.sleep(4)  # for the last heartbeats to run out
    await asyncio.gather(*(server.start() for server in office.servers if not server.is_running))
    await until(lambda: any("Delivery unknown" in post.text for post in slack.replies(notes)), 90)
    if both:  # otherwise the other replica goes on by itself
        await slack.click(await slack.wait_for(notes, "Retry for the rest"), "Retry")
    await until(lambda: any(f"{ROWS - 1} of {ROWS}" in p.text for p in slack.replies(notes)), 90)

    mails = office.smtp.mails[before:]
    received = Counter(address for mail in mails for address in mail.recipients)
    wanted = (f"row{n}@example.com" for n in range(ROWS))
    problems = [f"{to} got {received[to]} mails" for to in wanted if received[to] != 1]
    for mail in mails:
        if len(set(re.findall(r"\d+", " ".join([*mail.recipients, mail.text])))) != 1:
            problems.append(f"Another row's data went to {mail.recipients}")
    if f"Row {ROWS // 3} (row{ROWS // 3 - 1}@" not in slack.replies(notes)[-1].text:
        problems.append("The card does not name the row whose delivery is unknown")
    return problems
