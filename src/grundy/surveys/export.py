"""A survey's results as CSV, and its certificates as files."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from grundy.results.as_json import dumps
from grundy.runtime.storage import writing

_COLUMNS = {
    "period": ("period", "preperiod", "saltus", "to", "largest_value"),
    "prove": ("law", "counterexample"),
    "quotient": ("complete", "to_heap", "order", "p_size", "period", "preperiod"),
}
_MISREAD = re.compile(r"\s*[-=+@]|[\t\r\n]|[\d.]+[eE]\d+$|[1-9]\d*\.0*$")
"""What a spreadsheet would run as a formula, or turn into another number."""


def _cell(value: Any) -> Any:
    if type(value) is int:
        return value
    text = "" if value is None else value if isinstance(value, str) else dumps(value)
    return "'" * bool(_MISREAD.match(text)) + text


def write_csv(path: Path, question: str, lines: Iterable[dict[str, Any]]) -> None:
    columns = ("game", "status", *_COLUMNS[question], "method", "reason")
    with writing(path) as file:
        text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="", write_through=True)
        (writer := csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)).writerow(columns)
        for line in lines:
            line.setdefault("reason", " ".join(map(str, line.get("notes") or ())))
            writer.writerow([_cell(line.get(column)) for column in columns])
        text.detach()


def with_certificate_saved(text: str, folder: Path) -> str:
    """The line, which now names the file that has its certificate."""
    if (certificate := (line := json.loads(text)).get("certificate")) is None:
        return text
    name = re.sub(r"[^\w.,-]+", "_", line["game"], flags=re.ASCII).strip(".-")[-100:]
    mark = hashlib.sha256(json.dumps(line["game"]).encode()).hexdigest()[:8]
    with writing(folder / (filename := f"{name}-{mark}.json")) as file:
        file.write(certificate.encode())
    return json.dumps(line | {"certificate": filename})
