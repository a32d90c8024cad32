"""Whole commands against the script that a contestant would write, and a game for points.

    python benchmarks/searches.py [GAME...]

The script is the same generator under `functools.cache`. The two must give the same answer.
"""

import functools
import json
import os
import random
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RULES = Path(__file__).with_name("rules") / "searches.py"
STARTS = {
    "clear_lamps": (2**20 - 1,),
    "near_numbers": (8, ()),
    "flip_pair": ("b" * 19,),
    "drop_digit": (2_000_000,),
    "cut_grid": (0, 0, 26, 26),
    "tear_word": ("".join(random.Random(2).choices("abcdefghijklmnopqrstuvwxyz", k=20_000)),),
    "merge_piles": ((1,) * 38,),
}
GRUNDY = str(Path(sys.executable).with_name("grundy"))


def script(name):
    from grundy import mex, nim_sum, split

    rules, start, kind = runpy.run_path(str(RULES))[name].rules, STARTS[name], type(split())
    moves = rules if len(start) == 1 else lambda position: rules(*position)

    @functools.cache
    def value(position):
        return mex(
            {nim_sum(map(value, p)) if type(p) is kind else value(p) for p in moves(position)}
        )

    if name == "drop_digit":  # From below, since the recursion would be too deep.
        for n in range(start[0]):
            value(n)
    print(json.dumps({"value": value(start if len(start) > 1 else start[0])}))


def timed(command, cache):
    """The seconds, the peak memory in bytes, and the JSON that it prints."""
    started, environment = time.perf_counter(), os.environ | {"GRUNDY_CACHE_DIR": cache}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        output = process.stdout.read()
        peak = os.wait4(process.pid, 0)[2].ru_maxrss * 1024
    return time.perf_counter() - started, peak, json.loads(output)


def solving(name, start, cache):
    command = [GRUNDY, "solve", f"{RULES}:{name}", *map(str, start), "--moves", "0", "--json"]
    cold = timed(command, cache)[0]
    return cold, *sorted((timed(command, cache) for _ in range(3)), key=lambda run: run[0])[1]


def races(names, cache):
    print("| rules | script | grundy | ratio | empty cache | method |\n" + "| --- " * 6 + "|")
    ratios = []
    for name in names:
        plain, _, expected = timed([sys.executable, __file__, "--script", name], cache)
        cold, warm, _, answer = solving(name, STARTS[name], cache)
        if answer["value"] != expected["value"]:
            raise SystemExit(f"{name}: the two answers differ")
        ratios.append(plain / warm)
        times = f"{plain:.1f} s | {warm:.2f} s | {ratios[-1]:.1f}x | {cold:.1f} s"
        print(f"| `{name}` | {times} | {answer['method']} |", flush=True)
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}x\n")


def points(cache):
    import numpy as np

    row = np.array(runpy.run_path(str(RULES))["ROW"])
    scores = np.zeros(len(row) + 1, int)
    for length in range(1, len(row) + 1):
        scores = np.maximum(row[: len(scores) - 1] - scores[1:], row[length - 1 :] - scores[:-1])
    cold, warm, peak, answer = solving("row_ends", (0, 3000), cache)
    base = solving("row_ends", (0, 400), cache)[2]
    if answer["score"] != scores[0]:
        raise SystemExit("row_ends: the score is wrong")
    each = (peak - base) / (3001 * 3002 // 2 - 401 * 402 // 2)
    print(f"row_ends: {warm:.2f} s, or {cold:.2f} s with an empty cache; {each:.1f} bytes each")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--script"]:
        script(sys.argv[2])
    else:
        with tempfile.TemporaryDirectory() as folder:
            races(sys.argv[1:] or STARTS, folder)
            points(folder)
