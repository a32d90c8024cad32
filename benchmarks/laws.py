"""Whole-process times of proofs, each from an empty cache.

python benchmarks/laws.py [FOLDER]

With a folder, it proves each rules file in it instead, and counts the statuses.
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

GRUNDY = str(Path(sys.executable).with_name("grundy"))
LINES = [
    "prove subtraction:2,5,7",
    "prove three-checkers",
    "prove same-nim --piles 4",
    "prove chocolate",
    "prove wythoff",
    "prove fibonacci-nim",
    "prove subtraction:20,80,241,321 --values",
    "solve chocolate 10**30 2*10**30",
    "solve wythoff 10**9999 3*10**9999",
]


def run(words):
    """The seconds that a command takes, and its answer."""
    with tempfile.TemporaryDirectory() as cache:
        started = time.perf_counter()
        done = subprocess.run(
            [GRUNDY, *words, "--json"],
            capture_output=True,
            env=os.environ | {"GRUNDY_CACHE_DIR": cache},
        )
        seconds = time.perf_counter() - started
    return seconds, json.loads(done.stdout or '{"status": "faulty rules"}', parse_int=str)


def main():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    if len(sys.argv) > 1:
        runs = [run(["prove", str(path)]) for path in sorted(Path(sys.argv[1]).glob("*.py"))]
        statuses = Counter(answer["status"] for _, answer in runs)
        formulas = sum(a["status"] == "proved" and a["law"] is not None for _, a in runs)
        print(f"{dict(statuses)}; {formulas} proved with a formula")
        print(f"median {statistics.median(seconds for seconds, _ in runs):.2f} s")
        print(f"slowest proof {max(s for s, a in runs if a['status'] == 'proved'):.1f} s")
        return
    print("| command | median of 3 | method |\n| --- | --- | --- |")
    for line in LINES:
        runs = [run(shlex.split(line)) for _ in range(3)]
        seconds = statistics.median(seconds for seconds, _ in runs)
        print(f"| `{line}` | {seconds:.1f} s | {runs[0][1]['method']} |", flush=True)


if __name__ == "__main__":
    main()
