"""The rules compile their patterns on first use. A warm-up spares the first author that wait."""

import threading
from datetime import UTC, datetime
from pathlib import Path

from pipeline.author import Author
from pipeline.checks.facts import FactChecker
from pipeline.checks.local.models import LocalModels, LocalModelSettings
from pipeline.gate.plain.first import read_plainly
from pipeline.notes.read import read_request
from pipeline.steps import SetNotes
from pipeline.style.guide import Style
from pipeline.style.readiness import check_readiness
from pipeline.work import Plan
from pipeline.write.plain import compose

_NOTES = """Email Ana <ana@example.com> an update
- invoice 1042 for $900 is due on Friday at 3pm
- ask her to confirm the total
- don't mention the delay"""


def warm_up_in_background(style: Style) -> None:
    # Not a daemon: a thread that is inside native code when Python ends takes the process down.
    threading.Thread(target=_warm_up, args=(style,), name="warm-up").start()


def _warm_up(style: Style) -> None:
    author, plan = Author(now=datetime.now(UTC), timezone="UTC", name="Sam"), Plan()
    unloaded = LocalModelSettings.model_construct(draftgate_models_dir=Path())  # needs no home
    checker = FactChecker(LocalModels(unloaded))
    request = read_plainly(read_request(SetNotes(text=_NOTES), author), author, style.types).request
    draft = compose(request, plan, author, style.types)
    checker.verify(draft, request, author)
    check_readiness(draft, request, author, style, plan.message_type)
