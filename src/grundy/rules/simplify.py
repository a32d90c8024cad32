"""Tidying a form that was just read: jumps become branches, and unused variables go."""

from collections import defaultdict
from dataclasses import replace

from grundy.rules import form, scalars
from grundy.rules.form import Body, Statement, Var


def simplify(body: Body) -> Body:
    body = _untangle(body, frozenset())
    while (pruned := _prune(body, _needed(body))) != body:
        body = pruned
    return body


def _untangle(body: Body, ends: frozenset[int]) -> Body:
    """Drop the exits to `ends`: the labels that the end of this body leads to anyway."""
    result: list[Statement] = []
    for index, statement in enumerate(body):
        rest = body[index + 1 :]
        inner_ends = frozenset() if rest else ends
        match statement:
            case form.Exit(label) if label in ends:
                break
            case form.If(test, then, otherwise) if _leaves(then, ends):
                then, otherwise = _untangle(then, ends), _untangle(otherwise + rest, ends)
                return (*result, form.If(test, then, otherwise))
            case form.If(test, then, otherwise) if _leaves(otherwise, ends):
                then, otherwise = _untangle(then + rest, ends), _untangle(otherwise, ends)
                return (*result, form.If(test, then, otherwise))
            case form.If(test, then, otherwise):
                then, otherwise = _untangle(then, inner_ends), _untangle(otherwise, inner_ends)
                result.append(form.If(test, then, otherwise))
            case form.Block(label, inner):
                inner = _untangle(inner, inner_ends | {label})
                used = form.Exit(label) in form.walk(inner)
                result += [form.Block(label, inner)] if used else inner
            case form.For() | form.Repeat():
                result.append(replace(statement, body=_untangle(statement.body, frozenset())))
            case _:
                result.append(statement)
    return tuple(result)


def _leaves(body: Body, ends: frozenset[int]) -> bool:
    return bool(body) and isinstance(body[-1], form.Exit) and body[-1].label in ends


def _needed(body: Body) -> set[Var]:
    """The variables that a test, a loop or a move depends on."""
    sources: dict[Var | None, set[Var]] = defaultdict(set)
    for statement in form.walk(body):
        user = statement.var if isinstance(statement, form.Assign) else None
        for expr in form.operands(statement):
            sources[user].update(e for e in form.subexpressions(expr) if isinstance(e, Var))
    needed, pending = set(), list(sources[None])
    while pending:
        if (var := pending.pop()) not in needed:
            needed.add(var)
            pending += sources[var]
    return needed


def _prune(body: Body, needed: set[Var]) -> Body:
    result: list[Statement] = []
    for statement in body:
        match statement:
            case form.Assign(var) if var not in needed:
                pass
            case form.If(test, then, otherwise):
                then, otherwise = _prune(then, needed), _prune(otherwise, needed)
                if then:
                    result.append(form.If(test, then, otherwise))
                elif otherwise:
                    result.append(form.If(scalars.negation(test), otherwise))
            case form.For() | form.Repeat() | form.Block():
                inner = _prune(statement.body, needed)
                if inner or isinstance(statement, form.Repeat):
                    result.append(replace(statement, body=inner))
            case _:
                result.append(statement)
    return tuple(result)
