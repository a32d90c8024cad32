"""Boards and graphs as whole processes, beside igsolve if it is given.

python benchmarks/boards.py [--peer PATH_TO_IGSOLVE] [--record]
"""

import argparse
import json
import os
import random
import tempfile
from pathlib import Path

from contest_sizes import command
from heaps import timed

RUNS, EDGES = 3, 10**6
# Each board's nim-value, and igsolve's words for it.
BOARDS = {
    "cram 4 11": (1, "--tt_size 1 cram 4 11"),
    "cram 5 9": (1, "--tt_size 1 cram 5 9"),
    "chomp 13 13": (33, "chomp -r 13 -c 13"),
}


def best(*words):
    seconds, size, output = min(command(*words, "--json") for _ in range(RUNS))
    return f"{seconds:.2f} s, {size:.0f} MB", seconds, json.loads(output)


def boards(peer):
    for name, (value, its_words) in BOARDS.items():
        words = ["solve", *name.split(), "--moves", "0"]
        first = command(*words)[0]
        shown, seconds, found = best(*words)
        assert found["value"] == value
        line = f"{name}: {shown} (first run {first:.1f} s)"
        if peer:
            theirs, _, output = timed([peer, *its_words.split()])
            assert f"initial position: {value}\n" in output
            line += f"; igsolve {theirs:.1f} s, {theirs / seconds:.1f} times"
        print(line, flush=True)


def record():
    seconds, size, output = command("solve", "cram", 6, 7, "--moves", 0, "--json")
    assert json.loads(output)["value"] == 5
    print(f"cram 6 7: {seconds:.0f} s, {size:.0f} MB")


def graphs(folder):
    chance, path = random.Random(1), folder / "edges.csv"

    def write(edges):
        path.write_text("from,to\n" + "".join(f"{a},{b}\n" for a, b in edges))

    for order in (EDGES // 2, EDGES // 50):
        write((chance.randrange(order), chance.randrange(order)) for _ in range(EDGES))
        tails = [line.split(",")[0] for line in path.read_text().split()[1:3]]
        shown, _, found = best("solve", f"digraph:{path}", *tails)
        print(f"random digraph on {order:,} vertices: {shown}, {found['outcome']}")
    write((a, b) for a in range(1415) for b in range(a))
    shown, _, found = best("solve", f"digraph:{path}", 1414, 1000)
    assert found["value"] == 1414 ^ 1000
    print(f"Nim up to 1,414 as a digraph: {shown}")
    tree = [(v, max(v - chance.randint(1, 9), 0)) for v in range(1, EDGES - 50_000 + 1)]
    write([*tree, *((v, v - 5) for v in chance.sample(range(5, len(tree)), 50_000))])
    shown, _, found = best("solve", "green-hackenbush", path, "--moves", 1)
    assert len(found["winning_moves"]) == 1
    print(f"green-hackenbush, with a winning cut: {shown}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer")
    parser.add_argument("--record", action="store_true")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GRUNDY_CACHE_DIR"] = scratch
        boards(asked.peer)
        graphs(Path(scratch))
        if asked.record:
            record()
