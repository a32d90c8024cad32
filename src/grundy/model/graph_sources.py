"""A graph from whatever a user has: a file, a few edges in a word, pairs, or NetworkX."""

import io
import itertools
import os
import re
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any

from grundy.errors import InputError
from grundy.model import inspection
from grundy.model.edge_lists import inline_edges, read_edges
from grundy.model.graphs import Graph
from grundy.runtime import files
from grundy.runtime.extras import require_extra
from grundy.words import cut, show

MAX_BYTES = 300_000_000
_MOST_CODED = 3_000_000


def graph_of(source: Any) -> Graph:
    if isinstance(source, Graph):
        return source
    if isinstance(source, str) and not files.exists(source) and (edges := inline_edges(source)):
        return Graph(*edges)
    if isinstance(source, str | os.PathLike):
        return _read(os.fspath(source))
    if hasattr(source, "is_directed"):
        graph = Graph([end for edge in source.edges() for end in edge], source.nodes)
        graph.symmetric = not source.is_directed()
        return graph
    try:
        if isinstance(source, Mapping):
            return Graph([x for a in source for b in _heads(source, a) for x in (a, b)], source)
        return Graph([end for edge in source for end in _ends(edge)])
    except TypeError:
        raise InputError(
            "A graph is a file, a list of pairs of labels, a dict of lists, or a graph of "
            f"NetworkX; not {show(source, 60)}."
        ) from None


def _ends(edge: Iterable[Hashable]) -> tuple[Hashable, ...]:
    if isinstance(edge, str) or len(ends := tuple(edge)) != 2:
        raise InputError(f"An edge is a pair of labels, not {show(edge, 60)}.")
    return ends


def _heads(source: Mapping[Any, Any], tail: Hashable) -> Iterable[Hashable]:
    heads: Iterable[Hashable] = source[tail]
    if isinstance(heads, str | bytes) and len(heads) > 1:
        raise InputError(
            f"The neighbours of {show(tail, 40)} may be one label or its letters. Give them in a "
            f"list, as in [{show(heads, 40)}]."
        )
    return heads


def _read(name: str) -> Graph:
    with files.opened(name) as file:
        content = files.pieces(file, name, MAX_BYTES, "edges")
        first = next(content, b"")
        content = itertools.chain([first], content)
        start = first[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
        if start.startswith((b"<?xml", b"<graphml", b"<!--", b"<!DOCTYPE")):
            return _by_networkx(name, "GraphML", b"".join(content))  # XML names its own encoding.
        text = files.decoded(content, name)
        if Path(name).suffix.lower() in (".g6", ".graph6", ".s6") or re.match(rb">>\w+6<<", start):
            return _by_networkx(name, "graph6", "".join(text).encode())
        return read_edges(text, cut(name, 80))


def _by_networkx(name: str, kind: str, content: bytes) -> Graph:
    require_extra("graphs", "networkx")
    import networkx

    if kind == "graph6" and (count := len(content.split())) > 1:
        raise InputError(f"{name} holds {count:,} graphs, and a position has one.")
    if kind == "graph6" and (len(content) > _MOST_CODED or b":~~" in content[:20]):
        raise InputError(f"{name} is too large for graph6. Give it as a list of edges.")
    try:
        if kind == "GraphML":
            found = networkx.read_graphml(io.BytesIO(content.lstrip()), force_multigraph=True)
        else:
            code = re.sub(rb"^>>\w+<<", b"", content.strip())
            sparse = code.startswith(b":")
            found = (networkx.from_sparse6_bytes if sparse else networkx.from_graph6_bytes)(code)
    except MemoryError:
        raise
    except Exception as error:
        raise InputError(f"{name} is not valid {kind}: {inspection.summary(error)}") from None
    return graph_of(found)
