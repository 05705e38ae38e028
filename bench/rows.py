"""python -m bench.rows: one message each for 50 and 500 rows, from the paste to the last mail."""

import asyncio
import json
import os
import tempfile
import time
import tracemalloc

from tests.conversations.chat import Chat
from tests.drivers.slack import SlackDriver
from tests.fakes.model import FakeModel, letter
from tests.fakes.smtp import FakeSmtp

TEMPLATE = "Hi {{Name}},\n\nYour price is {{Price}} from 1 May.[n2]\n\nBest,"


async def _run(chat: Chat, rows: int) -> dict[str, float]:
    table = "\n".join(f"Pat{n},p{n}@example.org,${100 + n}" for n in range(rows))
    ask = "Write to each of them\n- from 1 May your price is {{Price}}\nName,Email,Price"
    calls, mails, began = len(chat.model.calls), len(chat.mails), time.process_time()
    notes = await chat.say(f"{ask}\n{table}")
    drafted = time.process_time()
    await chat.approve(notes)
    assert len(chat.mails) - mails == rows
    return {
        "draft_cpu_s": round(drafted - began, 2),
        "send_cpu_s": round(time.process_time() - drafted, 2),
        "model_calls": len(chat.model.calls) - calls,
    }


async def _measure(folder: str) -> dict[int, dict[str, float]]:
    with FakeSmtp() as smtp, FakeModel() as model:
        model.script("table", {"use": "each", "words": "each of them", "private": []})
        model.script("write", letter(TEMPLATE))
        chat = Chat(SlackDriver(), smtp, model, f"sqlite:///{folder}/bench.db")
        try:
            await chat.start(model=True, DRAFTGATE_DAILY_MAILS="5000", DRAFTGATE_LOCAL_MODELS="off")
            await _run(chat, 5)
            figures = {rows: await _run(chat, rows) for rows in (50, 500)}
            for rows in figures:
                tracemalloc.start()
                await _run(chat, rows)
                figures[rows]["peak_mb"] = round(tracemalloc.get_traced_memory()[1] / 1e6, 1)
                tracemalloc.stop()
            return figures
        finally:
            await chat.driver.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        print(json.dumps(asyncio.run(_measure(scratch))))
