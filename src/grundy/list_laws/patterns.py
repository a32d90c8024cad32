"""Between automata and the patterns of `fullmatch`."""

import ast
import itertools
import json
import operator
import re
from collections.abc import Callable, Iterable
from re import _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

from grundy.errors import BeyondError
from grundy.expr import Expression
from grundy.list_laws.regular import Dfa, shortest
from grundy.list_rules.rewriting import Word
from grundy.runtime.budget import Budget

_LONGEST, _MOST_NODES = 1500, 5000
States = tuple[int, tuple[frozenset[int], ...]]
"""Of a law's automaton, and of those of a claim's patterns."""
_EITHER, _JOINED, _ATOM = range(3)


class _Regex(NamedTuple):
    text: str
    binding: int

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


_EMPTY = _Regex("", _ATOM)


def _joined(*parts: _Regex) -> _Regex:
    kept = [part for part in parts if part.text]
    if len(kept) < 2:
        return kept[0] if kept else _EMPTY
    return _Regex("".join(part.within(_JOINED) for part in kept), _JOINED)


def _either(a: _Regex | None, b: _Regex) -> _Regex:
    if a and _EMPTY in (a, b):
        return _Regex(_joined(a, b).within(_ATOM) + "?", _JOINED)
    return _Regex(f"{a.text}|{b.text}", _EITHER) if a else b


def _pattern(law: Dfa, alphabet: str, accepting: Iterable[int]) -> str | None:
    """By taking out one state after another, each time the one with the fewest paths through it."""
    start, end = -1, -2
    edges = {(start, 0): _EMPTY} | {(state, end): _EMPTY for state in accepting}
    for state, row in enumerate(law.table):
        for target in dict.fromkeys(row):
            letters = [re.escape(c) for c, x in zip(alphabet, row, strict=True) if x == target]
            edges[state, target] = _Regex(
                f"[{''.join(letters)}]" if letters[1:] else letters[0], _ATOM
            )
    left = {*range(len(law.table))}
    while left:
        state = min(
            left,
            key=lambda s: (
                sum(a == s != b for a, b in edges) * sum(a != s == b for a, b in edges),
                -s,
            ),
        )
        left.remove(state)
        loop = edges.pop((state, state), None)
        again = _Regex(loop.within(_ATOM) + "*", _JOINED) if loop else _EMPTY
        into = [(a, edges.pop((a, b))) for a, b in [*edges] if b == state]
        out = [(b, edges.pop((a, b))) for a, b in [*edges] if a == state]
        for (a, first), (b, last) in itertools.product(into, out):
            edges[a, b] = _either(edges.get((a, b)), _joined(first, again, last))
            if len(edges[a, b].text) > _LONGEST:
                return None
    return edges[start, end].text if edges else "(?!)"


def text_of(law: Dfa, alphabet: str, name: str) -> str | None:
    """The law as an expression, if that is short enough."""
    others = {*range(len(law.table))} - law.accepting
    found = {
        "": _pattern(law, alphabet, sorted(law.accepting)),
        "not ": _pattern(law, alphabet, sorted(others)),
    }
    texts = [
        f"{sign}fullmatch({text!r}, {name})" for sign, text in found.items() if text is not None
    ]
    return min(texts, key=len, default=None)


def drawn(law: Dfa, alphabet: str) -> str:
    """In Graphviz's DOT language."""
    lines = ["digraph law {", "  rankdir=LR;", "  start [shape=point];", "  start -> 0;"]
    for state, row in enumerate(law.table):
        lines.append(f"  {state} [shape={'double' * (state in law.accepting)}circle];")
        for target in dict.fromkeys(row):
            label = ", ".join(c for c, x in zip(alphabet, row, strict=True) if x == target)
            lines.append(f"  {state} -> {target} [label={json.dumps(label, ensure_ascii=False)}];")
    return "\n".join([*lines, "}", ""])


class _Nfa:
    """Thompson's construction, from the tree that Python's own parser gives."""

    def __init__(self, pattern: str, alphabet: str) -> None:
        self._alphabet, self._count = alphabet, itertools.count(2)
        self._moves: dict[tuple[int, int | None], set[int]] = {}
        tree = _parser.parse(pattern)
        if tree.state.flags != re.UNICODE:
            raise BeyondError("a pattern with flags")
        self._link(self._sequence(tree, 0), None, 1)
        self.start = self._closed({0})

    def _link(self, source: int, letter: int | None, target: int | None = None) -> int:
        if (target := target or next(self._count)) > _MOST_NODES:
            raise BeyondError("a very long pattern")
        self._moves.setdefault((source, letter), set()).add(target)
        return target

    def _sequence(self, items: Iterable[tuple[Any, Any]], state: int) -> int:
        for op, data in items:
            state = self._item(str(op), data, state)
        return state

    def _item(self, op: str, data: Any, state: int) -> int:
        end = next(self._count)
        if op == "SUBPATTERN" and not (data[1] or data[2]):
            return self._sequence(data[3], state)
        if op == "BRANCH":
            for branch in data[1]:
                self._link(self._sequence(branch, self._link(state, None)), None, end)
        elif op in ("MAX_REPEAT", "MIN_REPEAT"):
            least, most, body = data
            for _ in range(least):
                state = self._sequence(body, self._link(state, None))
            endless = str(most) == "MAXREPEAT"
            for _ in range(1 if endless else most - least):
                self._link(entry := self._link(state, None), None, end)
                state = self._sequence(body, self._link(entry, None))
                if endless:
                    self._link(state, None, entry)
            self._link(state, None, end)
        else:
            for letter, character in enumerate(self._alphabet):
                if _admits(op, data, character):
                    self._link(state, letter, end)
        return end

    def _closed(self, states: set[int]) -> frozenset[int]:
        for state in (queue := [*states]):
            queue += (new := self._moves.get((state, None), set()) - states)
            states |= new
        return frozenset(states)

    def step(self, states: frozenset[int], letter: int) -> frozenset[int]:
        return self._closed({x for state in states for x in self._moves.get((state, letter), ())})


def _admits(op: str, data: Any, character: str) -> bool:
    match op:
        case "LITERAL" | "NOT_LITERAL":
            return bool(ord(character) == data) == (op == "LITERAL")
        case "ANY":
            return character != "\n"
        case "RANGE":
            return bool(data[0] <= ord(character) <= data[1])
        case "IN":
            listed = [_admits(str(kind), x, character) for kind, x in data if str(kind) != "NEGATE"]
            return any(listed) != (len(listed) < len(data))
    raise BeyondError("a pattern with more than letters, sets, groups, choices and repeats")


def difference(law: Dfa, claim: str, alphabet: str, name: str, budget: Budget) -> Word | None:
    """The least word at which a claim differs from the law. It may join patterns by logic."""
    machines: list[_Nfa] = []

    def meaning(node: ast.expr) -> Callable[[list[bool]], bool]:
        match node:
            case ast.Call(
                ast.Name("fullmatch"), [ast.Constant(str(pattern)), ast.Name(word)], []
            ) if word == name:
                machines.append(_Nfa(pattern, alphabet))
                return operator.itemgetter(len(machines) - 1)
            case ast.UnaryOp(ast.Not(), operand):
                inner = meaning(operand)
                return lambda matches: not inner(matches)
            case ast.BoolOp(op, values):
                parts, join = [*map(meaning, values)], all if isinstance(op, ast.And) else any
                return lambda matches: join(part(matches) for part in parts)
        raise BeyondError("a claim that is not made of patterns")

    holds = meaning(Expression(claim).tree)

    def step(states: States, letter: int) -> States:
        return law.table[states[0]][letter], tuple(
            m.step(s, letter) for m, s in zip(machines, states[1], strict=True)
        )

    def differs(states: States) -> bool:
        return (states[0] in law.accepting) != holds([1 in s for s in states[1]])

    return shortest((0, tuple(m.start for m in machines)), step, differs, len(alphabet), budget)
