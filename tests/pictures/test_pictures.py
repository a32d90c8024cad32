"""Plots, HTML for notebooks, and the example notebook."""

import base64
import io
import re
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest
from helpers import rules
from matplotlib.image import imread

from grundy import games, plot, solve, table
from grundy.model.convention import Play
from grundy.pictures.graph import move_graph

AMBER = (245, 166, 35, 255)


@pytest.mark.parametrize(
    "line",
    [
        "table wythoff 0..9 0..9",
        "table same-nim 1..3 0..5 0..5",
        "table chocolate 0..40 0..40",
        "table kayles 10**20..10**20+99",
        "table motley 1..70",
        "table nim 0..9 --misere",
        "table chocolate 2 3",
        "solve nim 1 + twins THH --misere",
    ],
)
def test_plots_are_written(grundy, line):
    assert grundy(f"{line} --plot a.PNG").code == 0
    assert ((imread("a.PNG") * 255).round() == AMBER).all(axis=-1).any()


def test_a_heat_map_marks_just_the_lost_positions(tmp_path):
    result = table(games.wythoff, range(30), range(50))
    image = plot(result, tmp_path / "a.svg").axes[0].images[0].get_array()
    assert [*map(tuple, np.argwhere((image == AMBER).all(axis=-1)))] == [*result.p_positions()]
    assert "<svg" in (tmp_path / "a.svg").read_text()
    html = table(games.wythoff, range(40), range(50))._repr_html_()
    pixels = imread(io.BytesIO(base64.b64decode(re.search('base64,(.*?)"', html)[1])))
    assert np.argwhere(((pixels * 255).round() == AMBER).all(axis=-1))[:2].tolist() == [
        [0, 0],
        [1, 2],
    ]


def test_a_move_graph_has_the_values_and_moves():
    nodes = {node.text: node for node in move_graph(games.nim(1, 2), Play.VALUES)}
    start = nodes["1 + 2"]
    assert (len(nodes), start.label) == (5, 3)
    assert [option.text for option in start.options if not option.label] == ["1 + 1"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("table nim 0..3 --plot a.pdf", ".png or .svg"),
        ("table nim 0..3 --plot no/a.png", "no folder"),
        ("table same-nim 0..20 0..3 0..3 --plot a.png", "16 panels"),
        ("solve nim 10**9 --plot a.png", "at most 150 positions"),
    ],
)
def test_bad_plots(grundy, line, message):
    said = grundy(line)
    assert (said.code, message in said.err, Path("a.png").exists()) == (2, True, False)


def test_markup_stays_text(tmp_path):
    position = rules("yield from [w[1:]] * bool(w)", "@game\ndef g(w):")("<i>$^$")
    for html in (position._repr_html_(), solve(position, explain=True)._repr_html_()):
        assert ("<i>" in html, "&lt;i&gt;" in html) == (False, True)
    plot(position, tmp_path / "a.svg")
    assert "<i>" not in (tmp_path / "a.svg").read_text()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_the_example_notebook():
    notebook = nbformat.read(Path(__file__).parents[2] / "examples/tour.ipynb", 4)
    nbclient.execute(notebook)
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())
    ]
    html = "".join(data.get("text/html", "") for data in shown)
    for part in ("<table", "<img", "<svg", "<b>Refuted.", "<b>Proved.", "<b>The player to move"):
        assert part in html
    assert any(re.search("compiled|rays", data.get("text/plain", "")) for data in shown)
    assert "image/png" in shown[-1]
