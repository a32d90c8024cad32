"""Chomp and Green Hackenbush against the definition, and boards and graphs as people give them."""

import itertools
import shutil
from pathlib import Path

import networkx
import pytest
from helpers import STORED, examples
from hypothesis import given
from hypothesis import strategies as st

from grundy import InputError, games, solve, table
from grundy.engines import native
from grundy.engines.boards import staircases
from grundy.engines.definition import Definition
from grundy.model.convention import Play
from grundy.model.edge_lists import read_edges
from grundy.notation.positions import parse_position
from grundy.runtime.budget import Budget
from grundy.runtime.files import decoded

FIXTURES = STORED / "checkpoints"


@pytest.fixture(params=["python", "compiled"])
def _loops(request, monkeypatch):
    monkeypatch.setattr(native, "_PASSES_A_STEP", 0 if request.param == "compiled" else 1e18)


def agrees(position):
    """In the value, and in the moves to every value."""
    (part,), rules = position.parts, position.parts[0].game
    with Budget() as budget:
        defined, solver = Definition(rules, Play.VALUES, budget), rules.engine(budget)
        assert solver.label(*part.coordinates) == defined.label(part.coordinates)
        values = {option: defined.label(option) for option in rules.options(part.coordinates)}
        for value in range(max(values.values(), default=0) + 2):
            found = [*solver.options(value, *part.coordinates)]
            assert len(found) == len({*found})
            assert {*found} == {option for option, own in values.items() if own == value}


@pytest.mark.usefixtures("_loops")
@examples(40)
@given(st.lists(st.integers(1, 6), min_size=1, max_size=6))
def test_chomp(monkeypatch, rows):
    monkeypatch.setattr(staircases, "_BITES_A_CALL", 200)
    agrees(games.chomp("/".join(map(str, sorted(rows, reverse=True)))))


def test_chomp_with_values_past_a_byte():
    assert solve(games.chomp(1, 300)).value == 299
    assert solve(games.chomp("200/1/1/1"), moves=0).value == 199 ^ 3


@pytest.mark.usefixtures("_loops")
@examples(70)
@given(st.lists(st.tuples(st.integers(0, 8), st.integers(-2, 3)), max_size=10))
def test_green_hackenbush(steps):
    agrees(games.green_hackenbush([(0, 1), *((v, max(v + d, 0)) for v, d in steps)]))


@pytest.mark.usefixtures("_loops")
@examples(40)
@given(st.lists(st.integers(0, 3), min_size=2, max_size=9), st.integers(0, 2))
def test_cuts_of_a_ring_with_stalks(stalks, stem):
    edges = [(v, v + 1) for v in range(stem)]
    ring = [stem, *(f"r{i}" for i in range(len(stalks) - 1)), stem]
    for i, length in enumerate(stalks):
        path = [ring[i], *((i, k) for k in range(length))]
        edges += [(ring[i], ring[i + 1]), *itertools.pairwise(path)]
    (part,), rules = games.green_hackenbush(edges).parts, games.green_hackenbush
    with Budget() as budget:
        solver = rules.engine(budget)
        values = {own: solver.label(*own) for own in rules.options(part.coordinates)}
        for value in range(16):
            wanted = {option for option, own in values.items() if own == value}
            assert {*solver.options(value, *part.coordinates)} == wanted


def test_a_deep_bush():
    found = solve(games.green_hackenbush([(v, v + 1) for v in range(30_000)]) + games.nim(20_000))
    assert found.value == 30_000 ^ 20_000
    assert [move.vertices for move in found.winning_moves] == [(20_000, 20_001)]


def test_chomp_resumes(grundy, monkeypatch):
    whole = grundy("solve chomp 5 6 --json").json
    shutil.copy(FIXTURES / "1-chomp", "run")  # It holds a part of the table.
    for _ in range(2):
        assert grundy("solve chomp 6 5 --checkpoint run --json").json["value"] == whole["value"]
    assert Path("run").stat().st_size > (FIXTURES / "1-chomp").stat().st_size
    assert "another game" in grundy("solve chomp 5 7 --checkpoint run").err


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("rules", [games.cram, games.chomp, games.placement("L3")])
def test_a_table_of_rectangles(rules, misere):
    found = table(rules, range(4), range(1, 5), misere=misere)
    solutions = [[solve(rules(r, c), misere=misere) for c in range(1, 5)] for r in range(1, 4)]
    assert found.outcomes == [[None] * 4, *([s.outcome for s in row] for row in solutions)]
    assert misere or found.values[1:] == [[s.value for s in row] for row in solutions]


def test_moves_name_their_cells_and_vertices(grundy):
    def first(line):
        return grundy(f"solve {line} --json").json["winning_moves"][0]

    assert first("cram '#./#.'") | {"text": ""} == {
        "text": "",
        "part": 0,
        "to": [["##/##"]],
        "cells": [[1, 2], [2, 2]],
    }
    assert (first("chomp 3 3")["cells"], first("chomp 3 3")["to"]) == ([[2, 2]], [["3/1/1"]])
    assert first("node-kayles 1-2-3")["vertices"] == [2]
    assert first("green-hackenbush 0-a-b")["vertices"] == [0, "a"]


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        (
            "cram",
            ["2 3", "2x3", "2,3", "(2, 3)", "2 x 3", ".../...", "... ...", "…/…", "board.txt"],
        ),
        ("cram", ["../#.", "../x.", ".. X."]),
        ("chomp", ["5/5/3", "5,5,3", "5 5 3", "5 / 5 / 3", "5/5/3/0", "(5, 5, 3)"]),
    ],
)
def test_boards_as_people_type_them(name, spellings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("board.txt").write_bytes(b"\xef\xbb\xbf. . .\r\n. . .\r\n\r\n")
    assert len({parse_position(name, text.split()) for text in spellings}) == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve cram ..o/...", "row 1, column 3 is 'o'"),
        ("solve cram .../..", "Row 2 has 2 squares"),
        ("solve cram 0 3", "at least one row"),
        ("solve cram 10**9 10**9", "at most 4,096 squares"),
        ("table cram 1..100 1..100", "at most 4,096 squares"),
        ("solve cram 5", "rows and columns"),
        ("solve chomp 3/5", "Row 2 is longer"),
        ("solve placement:Q7 3 3", "no shape called Q7"),
        ("solve 'placement:#./.#' 3 3", "do not all join"),
        ("solve node-kayles none.txt", "Cannot read none.txt"),
        ("solve green-hackenbush 1-2", "vertex 0"),
        ("solve digraph:a-b z", "no vertex 'z'"),
        ("table digraph:a-b 0..3", "not numbers"),
        ("count arc-kayles 1..3", "played on a graph"),
        ("solve mock-turtles 0110", "a place or a picture"),
        ("solve rugs '101\n110'", "a place or a picture"),
        ("prove cram", "played on a board"),
        ("period chomp", "played on a board"),
    ],
)
def test_bad_input_is_named(grundy, line, message):
    result = grundy(line)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def read(text):
    return read_edges(decoded(iter([text.encode()]), "g"), "g")


@pytest.mark.parametrize(
    "text",
    [
        "a b\nb c\nb c\n",
        "from,to\r\na,b\r\nb,c\r\n\r\nb,c",
        'Source;Target\n"a";"b"\nb;c;\nb ; c\n',
        "# a comment\na -> b\nb -> c\nb->c\n",
        "weight\ttarget\tsource\n1\tb\ta\n2\tc\tb\n3\tc\tb\n",
        "a b {}\nb c {'weight': 1}\n(b, c)\n",
    ],
)
def test_edge_lists_as_people_save_them(text):
    graph = read(text)
    assert [*map(graph.edge_name, range(graph.size))] == ["a-b", "b-c", "b-c"]


@pytest.mark.parametrize(
    ("plain", "typed"), [("1", "\uff11"), ("x", "\uff58"), ("\xe9", "e\u0301")]
)
def test_a_label_is_one_vertex_however_it_is_typed(grundy, plain, typed):
    Path("g.csv").write_text(f"from,to\n{typed},2\n2,3\n{plain},3\n", encoding="utf-8")
    for graph in ("g.csv", f"{typed}-2-3,{plain}-3"):
        for token in (plain, typed):
            assert grundy(f"solve digraph:{graph} {token} --json").json["value"] == 2


@pytest.mark.parametrize("listed", ["vertices: 1..4", "Vertices: 4", 'vertices:,"4",'])
def test_vertices_with_no_edge(grundy, listed):
    Path("g.txt").write_text(f"{listed}\n1 2\n2 3\n")
    for game in ("node-kayles", "arc-kayles"):
        assert (
            grundy(f"solve {game} g.txt --json").json == grundy(f"solve {game} 1-2-3,4 --json").json
        )
    assert grundy("solve digraph:g.txt 4 --json").json["outcome"] == "P"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b\n" * 70 + "c\n", "line 71.* two ends"),
        ("a b\nb c 5\n", "line 2.* name them in a header"),
        ("a,b\nb,#REF!\n", "line 2.* spreadsheet"),
        ("3 2\n1 2\n2 3\n", "line 1.* numbers of vertices and edges"),
        ("3 1\n1 2\n", "line 1.* numbers of vertices and edges.*vertices: "),
        ("1: 2\n2: 3\n", "line 1.* one a line"),
        ("a b\nb<-c\n", "line 2.* one a line"),
        ("vertices: 1..99999999999\n", "line 1.* 10,000,000 vertices"),
        ("from to\n", "no edge"),
    ],
)
def test_a_bad_line_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_graphs_through_networkx(tmp_path):
    graph = networkx.path_graph(7)
    graph.add_node(7)
    networkx.write_graph6(graph, tmp_path / "g.g6")
    networkx.write_graphml(graph, tmp_path / "g.graphml")
    wanted = solve(games.dawsons_chess(7, 1)).value
    for source in (graph, tmp_path / "g.g6", tmp_path / "g.graphml"):
        assert solve(games.node_kayles(source)).value == wanted
    assert solve(games.green_hackenbush(networkx.MultiGraph([(0, 1), (0, 1)]))).value == 0
    assert solve(games.digraph(networkx.DiGraph([(0, 1)]))(0)).outcome == "N"
    assert solve(games.digraph(networkx.Graph([(0, 1)]))(0)).outcome == "D"
    (tmp_path / "g.graphml").write_text("<graphml><node")
    with pytest.raises(InputError, match="not valid GraphML"):
        games.node_kayles(tmp_path / "g.graphml")


def test_a_batch_of_boards(grundy):
    Path("in.csv").write_text("rows,columns\n3,4\n#./..\n2 2\n")
    assert grundy("solve cram --batch in.csv").out == "N\t1\nN\t1\nP\t0\n"
