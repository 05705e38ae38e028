"""Runs a reader in a process of its own: a parser that hangs can be stopped, and one that crashes
or is not thread-safe takes nothing with it."""

import json
import os
import subprocess
import sys
from typing import Any

from pipeline import limits
from pipeline.notes.documents.kinds import DAMAGED, Unreadable
from pipeline.notes.documents.worker import Task

_START = "from pipeline.notes.documents.worker import main; main()"


def isolated(task: Task, name: str, content: bytes) -> Any:
    # None of the server's secrets go to a process that opens strangers' files.
    needed = {
        key: os.environ[key] for key in ("SYSTEMROOT", "LD_LIBRARY_PATH") if key in os.environ
    }
    path = os.pathsep.join(filter(None, sys.path))
    seconds = limits.MAX_READING_SECONDS
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-c", _START],
            input=json.dumps([task, name]).encode() + b"\n" + content,
            env={**needed, "PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
            capture_output=True,
            timeout=seconds,
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise Unreadable(name, f"it takes over {seconds} seconds. Send a part of it.") from None
    except subprocess.CalledProcessError:
        raise Unreadable(name, DAMAGED) from None
    result, refusal = json.loads(done.stdout)
    if refusal:
        raise Unreadable(name, refusal)
    return result
