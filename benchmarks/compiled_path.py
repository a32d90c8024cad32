"""The compiled path against `functools.cache` recursion, on five rules files.

    python benchmarks/compiled_path.py [--quick] [GAME...]

Each measurement has a process of its own. Times are in-process, for the histogram of one box, which
must be the same on both sides. Memory is the rise in the peak resident size (Linux only).
"""

import argparse
import functools
import itertools
import json
import math
import os
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

# For each game: its number of coordinates, its least coordinate, and the side of its box.
GAMES = {
    "few_takes": (1, 0, 22_000_000),
    "queen": (2, 0, 480),
    "cutting": (2, 2, 330),
    "stairs": (3, 0, 125),
    "divisor_bar": (2, 1, 750),
}


def load(name):
    return runpy.run_path(str(Path(__file__).with_name("rules") / f"{name}.py"))[name]


def recursion(name):
    """The throwaway script for each shape, written as one would to make it fast."""
    rules = load(name).rules

    def mex(values):
        value = 0
        while value in values:
            value += 1
        return value

    @functools.cache
    def heap(n):
        return mex({heap(m) for m in rules(n)})

    @functools.cache
    def sheet(*position):
        return mex({sheet(*a) ^ sheet(*b) for a, b in (m.positions for m in rules(*position))})

    @functools.cache
    def point(*position):
        return mex({point(*move) for move in rules(*position)})

    @functools.cache
    def wins(*position):
        return int(
            any(not wins(*a) and not wins(*b) for a, b in (m.positions for m in rules(*position)))
        )

    return {"few_takes": heap, "cutting": sheet, "divisor_bar": wins}.get(name, point)


def status(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(field))


def measure(engine, name, side):
    axes, least, _ = GAMES[name]
    ranges = [range(least, least + side)] * axes
    if engine == "recursion":
        sys.setrecursionlimit(100_000)
        label = recursion(name)
        points = itertools.product(*ranges) if axes > 1 else zip(ranges[0])
        started = time.perf_counter()
        histogram = Counter(itertools.starmap(label, points))
        return {"seconds": time.perf_counter() - started, "histogram": histogram}

    from grundy import count, plan
    from grundy.engines.compiled import machine

    # Or `few_takes` would be counted by its period, and `queen` would be swept.
    plan.METHODS[:] = [method for method in plan.METHODS if method.name == "table"]
    game = load(name)
    if engine == "cold":
        compile_, spent = machine._compile, []

        def timed(program):
            started = time.perf_counter()
            code = compile_(program)
            spent.append(time.perf_counter() - started)
            return code

        machine._compile = timed
        count(game, *ranges)
        return {"seconds": sum(spent)}

    count(game, *[range(least, least + math.ceil(30_000 ** (1 / axes)))] * axes)  # Imports.
    Path("/proc/self/clear_refs").write_text("5")
    before, times = status("VmRSS"), []
    for _ in range(3 if engine == "warm" else 1):
        started = time.perf_counter()
        result = count(game, *ranges)
        times.append(time.perf_counter() - started)
        if len(times) == 1:
            peak = status("VmHWM") - before
    if result.method != "compiled table":
        raise SystemExit(f"{name} was answered by {result.method}")
    histogram = dict(result.histogram or {0: result.P, 1: result.N})
    return {"seconds": statistics.median(times), "bytes": peak, "histogram": histogram}


def in_a_process(engine, name, side, cache):
    command = [sys.executable, __file__, "--measure", engine, name, str(side)]
    environment = os.environ | {"GRUNDY_CACHE_DIR": cache}
    return json.loads(subprocess.check_output(command, env=environment))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(GAMES))
    parser.add_argument("--quick", action="store_true", help="skip ten times the size")
    parser.add_argument("--measure", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        engine, name, side = options.measure
        print(json.dumps(measure(engine, name, int(side))))
        return
    print(
        "| rules | positions | recursion | compiled | ratio | bytes a position | cold compile "
        "| 10x: time | 10x: memory | 10x: bytes a position |"
    )
    print("| --- " * 10 + "|")
    ratios = []
    for name in options.games:
        axes, _, side = GAMES[name]
        with tempfile.TemporaryDirectory() as cache:
            slow, cold, fast = (
                in_a_process(engine, name, side, cache) for engine in ("recursion", "cold", "warm")
            )
            if slow["histogram"] != fast["histogram"]:
                raise SystemExit(f"{name}: the two histograms differ")
            ratios.append(slow["seconds"] / fast["seconds"])
            row = (
                f"| `{name}` | {side**axes:,} | {slow['seconds']:.1f} s | {fast['seconds']:.3f} s "
                f"| {ratios[-1]:.0f}x | {fast['bytes'] / side**axes:.1f} "
                f"| {cold['seconds']:.1f} s |"
            )
            if not options.quick:
                side = math.ceil(side * 10 ** (1 / axes))
                large = in_a_process("once", name, side, cache)
                row += (
                    f" {large['seconds']:.1f} s | {large['bytes'] / 1e6:.1f} MB "
                    f"| {large['bytes'] / side**axes:.1f} |"
                )
        print(row, flush=True)
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.0f}x")


if __name__ == "__main__":
    main()
