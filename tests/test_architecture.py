"""What docs/architecture.md promises of the source, beyond the layers that `lint-imports` holds."""

import ast
import graphlib
import re
from collections import Counter
from pathlib import Path

import grundy
from grundy import plan

ROOT = Path(grundy.__file__).parent
SOURCES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    ): path.read_text("utf-8")
    for path in ROOT.rglob("*.py")
}
TREES = {module: ast.parse(source) for module, source in SOURCES.items()}
BY_NAME = {
    "grundy": [f"grundy.{module}" for module in ("games", *grundy._LATER.values())],
    "grundy.plan": [f"grundy.methods.{m.where.partition(':')[0]}" for m in plan.METHODS],
    "grundy.engines.native": [m for m in SOURCES if re.search(r"\.(kernels|loops)\.", m)],
}
"""What each module that calls `import_module` may import by it."""


def imports(module):
    """Wherever they stand: in functions and under TYPE_CHECKING too."""
    yield from BY_NAME.get(module, ())
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in SOURCES else node.module for name in names)


def test_no_import_goes_round_a_cycle():
    assert {m for m, source in SOURCES.items() if "import_module(" in source} == {*BY_NAME}
    graph = {module: {*imports(module)} & SOURCES.keys() for module in SOURCES}
    assert len([*graphlib.TopologicalSorter(graph).static_order()]) == len(SOURCES)


def test_a_class_name_has_one_meaning():
    nodes = (node for tree in TREES.values() for node in ast.walk(tree))
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_only_limits_and_checkpoints_read_a_clock():
    timed = {module for module in SOURCES if {"time", "datetime"} & {*imports(module)}}
    inner = {module for module in timed if module.split(".")[1] not in ("cli", "web", "surveys")}
    assert inner == {"grundy.runtime.budget", "grundy.runtime.checkpoint"}


def test_every_method_is_on_the_list():
    modules = {module for module in SOURCES if module.startswith("grundy.methods.")}
    assert modules == {*BY_NAME["grundy.plan"]}
