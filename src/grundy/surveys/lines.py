"""A game's result as one line of JSON. docs/surveys.md describes the format."""

import json
from collections.abc import Mapping
from typing import Any

from grundy.results.as_json import dumps
from grundy.surveys.job import Job, Task

VERSION = 1
OPENING = b'{"version": 1, "game": "'
UNCHANGED, REFUSED = "unchanged", "refused"
"""Statuses that only a worker says: the stored result stands; the survey must stop."""


def line_of(job: Job, task: Task, fields: Mapping[str, Any]) -> str:
    line = {"version": VERSION, "game": task.name, **fields, "question": job.question}
    line |= {"options": job.options, "limits": job.limits}
    line |= {"rules": task.rules} if task.rules else {}
    try:
        return json.dumps(line)
    except ValueError:  # An integer is too long for it.
        return dumps(line)


def status_of(line: Mapping[str, Any]) -> str:
    """As a summary counts it."""
    return "partial" if line.get("complete") is False else str(line["status"])


def is_settled(status: str) -> bool:
    """Whether higher limits could add nothing."""
    return status in ("proved", "refuted", "error")
