"""Damaged input gives an answer or one of our own errors. GRUNDY_FUZZ sets how many are tried."""

import contextlib
import copy
import hashlib
import json
import os
import re
import zlib

import pytest
from helpers import STORED
from hypothesis import given, settings
from hypothesis import strategies as st

from grundy import GrundyError, InputError, RulesError, check, games, solve
from grundy.certificates.document import digest
from grundy.errors import NotPlainError
from grundy.expr import Expression
from grundy.model.code_text import parse_code
from grundy.model.edge_lists import read_edges
from grundy.notation import nimbers
from grundy.notation.batch import Lines
from grundy.notation.catalogue import CATALOGUE
from grundy.notation.names import GameFinder
from grundy.notation.numbers import parse_ranges, parse_seconds, parse_size
from grundy.notation.positions import parse_position
from grundy.rules import integers, read_game
from grundy.rules.unrun import game_of_text
from grundy.runtime.budget import Budget
from grundy.surveys.job import Job
from grundy.surveys.ledger import Ledger
from grundy.surveys.patterns import Names

BATCHED = games.wythoff, games.nim, games.staircase_nim, games.cram, games.twins
fuzzed = settings(max_examples=int(os.environ.get("GRUNDY_FUZZ", "40")))
PIECES = [
    *"()[]{}.,:;?!=+-*/\\%&|^<>#@'\"_ \n\t\0xXHT019eé²٣\u2212",
    *("..", "**", "9" * 30, "10**99", " for ", " if ", "lambda:", "yield ", "subsets(", "\ud800"),
]
ODD = [None, True, -1, 0, 2**70, 1.5, "", "x", "0 1", "-1", "9" * 25, [], [[]], ["0"], {}, {"a": 1}]


@st.composite
def damaged(draw, samples):
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = (
            text[:start]
            + draw(st.sampled_from(["", *PIECES]))
            + text[start + draw(st.integers(0, 2)) :]
        )
    return text


@st.composite
def changed(draw, data):
    """JSON with one value replaced or removed."""
    data = holder = copy.deepcopy(data)
    while True:
        key = draw(st.sampled_from([*holder] if isinstance(holder, dict) else range(len(holder))))
        if not (holder[key] and isinstance(holder[key], dict | list) and draw(st.integers(0, 5))):
            break
        holder = holder[key]
    if draw(st.integers(0, 7)):
        text = isinstance(holder[key], str) and draw(st.booleans())
        holder[key] = draw(damaged([holder[key]]) if text else st.sampled_from(ODD))
    else:
        del holder[key]
    return data


def position(text):
    name, *words = text.split(" ")
    return parse_position(name, words)


def expression(text):
    (read := Expression(text)).require_names(["a", "b"])
    return read({"a": 3, "b": 5})


def rules_on_the_page(text):
    with contextlib.suppress(NotPlainError):
        game = game_of_text(text)
        read_game(game, integers(len(game.signature.named) or 2))


RULES = [
    re.sub(r'""".*"""', "", path.read_text())
    for path in sorted(STORED.parents[1].glob("benchmarks/rules/*.py"))
]
READERS = {
    "code": (parse_code, ["0.137", "4!.0", "0.{2,3}3[&35;7]", "{2+}.0*", "80.F?="]),
    "position": (
        position,
        [entry.start for entry in CATALOGUE.values()] + ["nim (3, 1e3) + 0.7 2"],
    ),
    "game": (lambda text: GameFinder().find(text), ["coins:2-4S", "tartan:twins,ruler", "moore:2"]),
    "expression": (
        expression,
        ["sum(k * a for k in range(b) if k % 2) << 2", "(a, b)[a > 1] in {1, 2}", "pow(a, b, 7)"],
    ),
    "nimber": (nimbers.evaluate, ["sqrt(3141 * 5926) / inverse(7) ** 3", "int(2**64) + 1"]),
    "range": (lambda text: parse_ranges(text.split(" ")), ["1..10**3 2,5", "1..4x2..=9"]),
    "limit": (lambda text: (parse_seconds if "m" in text else parse_size)(text), ["1.5GiB", "10m"]),
    "batch": (
        lambda text: [[*Lines(g, iter([text + "\n"]), "in", False)] for g in BATCHED],
        ['m,n\n1,2\n"3","4"\n5 6 # x\n', "Round 2\nid;a;b;note\n1;2;3;x\n2;1E+9;(4);y"],
    ),
    "edges": (
        lambda text: read_edges(iter([text + "\n"]), "in"),
        ["Title\nfrom,to,weight\na,b,1\nb,c,2", "3 2\n1 -> 2\nvertices: 4..5\n(2, 3)"],
    ),
    "pattern": (
        lambda text: next(iter(Names([text])), None),
        ["0.?7?", "subtraction:subsets(1..9, size=2)", "moore:{1..4}"],
    ),
    "rules": (rules_on_the_page, RULES),
}


@pytest.mark.parametrize("name", READERS)
@fuzzed
@given(data=st.data())
def test_text(name, data):
    read, samples = READERS[name]
    with Budget(20), contextlib.suppress(InputError, RulesError):  # A hang is neither.
        read(data.draw(damaged(samples)))


@fuzzed
@given(data=st.data())
def test_certificates(tmp_path_factory, data):
    whole = json.loads(
        data.draw(st.sampled_from(sorted(STORED.glob("certificates/*.json")))).read_text()
    )
    del whole["sha256"]
    content, path = data.draw(changed(whole)), tmp_path_factory.getbasetemp() / "fuzzed.json"
    path.write_text(json.dumps(content | {"sha256": digest(content)}))
    with contextlib.suppress(GrundyError):
        assert check(path, time_limit=1).status in ("proved", "rejected")


@fuzzed
@given(data=st.data())
def test_the_file_of_a_survey(tmp_path_factory, data):
    line = data.draw(changed(json.loads((STORED / "surveys/1.jsonl").read_text().splitlines()[1])))
    (path := tmp_path_factory.getbasetemp() / "fuzzed.jsonl").write_text(
        text := json.dumps(line) + "\n"
    )
    with contextlib.suppress(GrundyError), Ledger(path, Job("period", {}, {"to": 200})):
        pass
    assert path.read_text() == text


@fuzzed
@given(data=st.data())
def test_checkpoints(tmp_path_factory, data):
    """Under a checksum that is right."""
    name = data.draw(st.sampled_from(["1-officers", "1-cram", "1-chomp"]))
    line, body = (STORED / "checkpoints" / name).read_bytes()[:-32].split(b"\n", 1)
    whole = body
    if data.draw(st.booleans()):
        line = json.dumps(data.draw(changed(json.loads(line)))).encode()
    elif name == "1-cram":
        body = zlib.compress(
            json.dumps(data.draw(changed(json.loads(zlib.decompress(body))))).encode()
        )
    else:
        body = body[: data.draw(st.integers(0, len(body)))]
    path, content = tmp_path_factory.getbasetemp() / "fuzzed", line + b"\n" + body
    path.write_bytes(content + hashlib.sha256(content).digest())
    asked = {
        "1-officers": games.officers(9),
        "1-cram": games.cram(3, 4),
        "1-chomp": games.chomp(3, 4),
    }
    try:
        found = solve(asked[name], checkpoint=path, time_limit=20)
    except InputError as error:
        refusal = str(error)
    else:
        # Under a right checksum, altered entries of a search are believed.
        assert found.value == solve(asked[name]).value or (name == "1-cram" and body != whole)
        return
    assert "left as it is" in refusal
    assert path.read_bytes()[:-32] == content
