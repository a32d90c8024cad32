"""Long positions, sweeps and batches. Run: python benchmarks/contest_sizes.py"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from grundy import table
from grundy.engines.box import Box
from grundy.engines.compiled.filler import Filler
from grundy.model.convention import Play
from grundy.notation.names import GameFinder
from grundy.runtime.budget import Budget

RULES = Path(__file__).parent / "rules"
RUNS, SIDE, LINES = 3, 2000, 100_000
EULER_260 = 167542057  # The answer that Project Euler publishes.


def timed(work):
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def wythoff():
    game = GameFinder(False).find(str(RULES / "queen.py"))

    def plain(side):
        with Budget() as budget:
            box = Box((game,), (range(side),) * 2)
            return Filler((game,), Play.VALUES, budget, box).census(keep=True).marks

    def swept():
        return table(game, range(SIDE), range(SIDE))

    plain(300), swept()  # Both kernels are loaded before the clock starts.
    slow, marks = timed(lambda: plain(SIDE))
    fast, found = min((timed(swept) for _ in range(RUNS)), key=lambda run: run[0])
    assert (found.to_numpy() == marks - 2).all()
    print(f"Wythoff, {SIDE} x {SIDE}: compiled table {slow:.2f} s, {found.method} {fast:.3f} s")
    print(f"  {slow / fast:.0f} times as fast")


def command(*words):
    """Seconds, peak megabytes and output of the whole process."""
    started = time.perf_counter()
    line = [sys.executable, "-m", "grundy", *map(str, words)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, line
    return time.perf_counter() - started, usage.ru_maxrss / 1000, output


def report(name, *words):
    cold, *warm = (command(*words) for _ in range(1 + RUNS))
    seconds, size, output = min(warm)
    print(f"{name}: {seconds:.2f} s, {size:.0f} MB (first run {cold[0]:.2f} s, {cold[1]:.0f} MB)")
    return output


def euler_260():
    box = ["0..1000"] * 3, ["--where", "a <= b <= c", "--sum", "a + b + c", "--json"]
    output = report("Project Euler 260", "count", RULES / "three_piles.py", *box[0], *box[1])
    assert json.loads(output)["sum"] == EULER_260


def batches(folder):
    rng, path = random.Random(0), Path(folder, "positions.txt")
    for rules, width, top in (("few_takes.py", 1, 10**18), ("queen.py", 2, 1000)):
        rows = (" ".join(str(rng.randint(0, top)) for _ in range(width)) for _ in range(LINES))
        path.write_text("\n".join(rows))
        name = f"{LINES:,} positions of {rules} up to {top:,}"
        assert report(name, "solve", RULES / rules, "--batch", path).count("\n") == LINES


def long_positions(folder):
    path = Path(folder, "position.txt")
    for name in ("nim", "misere_nim", "stairs", "splitting", "pins"):
        for length in (200_000, 2_000_000):
            rng = random.Random(0)
            with path.open("w") as file:  # A large parent would count in the command's memory.
                for _ in range(length):
                    file.write(
                        rng.choice("IIIX") if name == "pins" else f"{rng.randint(1, 10**9)} "
                    )
            words = "solve", f"{RULES / 'lists.py'}:{name}", "--position", path, "--moves", 1
            print(" ", report(f"{name}, {length:,} long", *words).partition(".")[0])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GRUNDY_CACHE_DIR"] = scratch
        long_positions(scratch)
        euler_260()
        batches(scratch)
        wythoff()
