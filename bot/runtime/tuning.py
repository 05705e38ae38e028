"""Readies a process that has just started to answer quickly."""

import asyncio
import gc
import sys

from bot.domain.effects import Show
from bot.domain.situation import Decision, Situation
from bot.domain.state import Conversation, Profile
from bot.store import codec
from bot.store.tasks import Job, Tasks


async def tune() -> None:
    sys.setswitchinterval(0.001)  # a thread that checks a draft hands over sooner
    gc.freeze()  # or each full collection walks every imported module
    gc.set_threshold(10_000, 10, 10)
    gc.enable()
    # Builds the schemas that the first request would otherwise wait for.
    for model in (Conversation, Profile, Situation, Decision, Show, Tasks, Job):
        await asyncio.sleep(0)
        model.model_rebuild()
    codec.EVENT.reader.rebuild()
