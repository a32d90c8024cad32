"""The halves of an argument by classes, as tables of remainders."""

from grundy.documents.tree import Block, Line, Paragraph, Said, Tabular, joined, line, listed, say
from grundy.logic.arithmetic import times
from grundy.logic.formulas import conjunction, le
from grundy.logic.term import value
from grundy.reasoning.argument import Argument, Branch, Half
from grundy.reasoning.classes import takes
from grundy.reasoning.literals import Case, all_of
from grundy.writeups.facts import Facts
from grundy.writeups.maths import Maths, point, related

_WIDEST = 64  # Characters in a row of a table.


def _class(case: Case, half: Half) -> Line:
    return point([literal.value or 0 for literal in case[: len(half.classes)]])


def _in_strips(heads: list[Line], columns: list[list[Said]]) -> list[Block]:
    cell = max(sum(len(piece.text) for piece in line(x)) for column in columns for x in column)
    strips = -(-len(columns) * (cell + 2) // _WIDEST)
    width = -(-len(columns) // strips)
    parts = (columns[start : start + width] for start in range(0, len(columns), width))
    return [Tabular.of(zip(heads, *part, strict=True)) for part in parts]


def _amount(argument: Argument, row: Branch, maths: Maths) -> tuple[str, Line]:
    """Whether the moves take or add, and how much this one does."""
    claim, classes = argument.claim, argument.outward.classes
    known = (x.constant for r in argument.outward.rows for x in takes(claim, r.ply, classes))
    adds = all(x is not None and x <= 0 for x in known)
    amounts = [times(-1 if adds else 1, x) for x in takes(claim, row.ply, classes)]
    return "add" if adds else "take", maths.position(amounts)


def outward(argument: Argument, maths: Maths, facts: Facts) -> list[Block]:
    half = argument.outward
    starts = [
        *dict.fromkeys(
            sorted((row.start for row in half.rows), key=lambda c: [x.value for x in c][::-1])
        )
    ]
    cells: dict[Line, dict[Case, Line]] = {}
    for row in half.rows:
        verb, amount = _amount(argument, row, maths)
        amount = related(amount, "≡", row.case[0].value or 0) if row.case else amount
        others = [
            maths.term(x)
            for x, t in zip(row.ply.targets[0], half.classes, strict=True)
            if t.op != "%"
        ]
        head = say(f"{verb} {{}}", amount)
        head = say("{}, to {}", head, point(others)) if row.start in cells.get(head, ()) else head
        cells.setdefault(head, {})[row.start] = _class(row.shown[0].facts, half)
    columns: list[list[Said]] = [
        [_class(start, half), *(new.get(start, "none") for new in cells.values())]
        for start in starts
    ]
    subject = maths.position(half.classes)
    gaps = any("none" in column for column in columns)
    intro = say(
        "{}The table gives {} after each move from a cold position{}. None of these is cold.",
        line(*(say("{} ", sentence) for sentence in facts.conditionals(half.steps))),
        subject,
        ', or "none" if the rules forbid the move' * gaps,
    )
    return [Paragraph(intro), *_in_strips([line("from"), *cells], columns)]


def inward(argument: Argument, maths: Maths) -> list[Block]:
    half = argument.inward
    usual = [
        row
        for row in half.rows
        if tuple(x.term for x in row.case[: len(half.classes)]) == half.classes
    ]
    usual.sort(key=lambda row: [x.value for x in row.case[: len(half.classes)]][::-1])
    columns: list[list[Said]] = [
        [_class(row.case, half), _amount(argument, row, maths)[1], _class(row.shown[0].facts, half)]
        for row in usual
    ]
    heads = [
        maths.position(half.classes),
        line(_amount(argument, usual[0], maths)[0]),
        line("leaves"),
    ]
    notes = [_legality(argument, usual, maths)]
    for row in half.rows:
        if row not in usual:
            model = {x.term.name: x.value or 0 for x in row.case}
            to = point([value(x, model) for x in row.ply.targets[0]])
            notes.append(
                say(
                    "If {}, move instead to the position {}, which is cold.",
                    maths.case(row.case),
                    to,
                )
            )
    return [*_in_strips(heads, columns), Paragraph(joined(notes, " "))]


def _legality(argument: Argument, rows: list[Branch], maths: Maths) -> Line:
    claim, classes = argument.claim, argument.inward.classes
    moving = [(x, term) for x, term in zip(claim.position, classes, strict=True) if term is not x]
    small = [row for row in rows if row.case[len(classes) :]]

    def plain(row: Branch) -> bool:
        """Whether the move needs no more than the amount that it takes."""
        enough = (
            le(take, x) for take, (x, _) in zip(takes(claim, row.ply, classes), moving, strict=True)
        )
        fixed = all_of(x for x in row.case if x.term in classes and x.term.op == "var")
        return claim.domain.evident(conjunction(fixed, *enough), row.ply.clause.guard)

    def within(row: Branch) -> bool:
        rests = (x.value or 0 for x in row.case if x.modulus)
        return all(
            0 <= (t.constant or 0) <= r
            for t, r in zip(takes(claim, row.ply, classes), rests, strict=True)
        )

    others = [row for row in rows if not (plain(row) and within(row)) or row in small]
    sentences = []
    if len(others) < len(rows):
        heaps = (
            listed(maths.term(x) for x, _ in moving) if len(moving) == 1 else line("the coordinate")
        )
        which = (
            "A move that takes at most the remainder is legal, since that is"
            if others
            else "Each move is legal: it takes at most the remainder, which is"
        )
        sentences.append(say(f"{which} at most {{}}.", heaps))
    for row in others:
        apart = say(" except where {}", maths.case([~row.case[-1]])) if row in small else ()
        guard = maths.formula(row.ply.clause.guard)
        free = row.ply.clause.guard.free
        ends = (
            le(x, top)
            for x, _ in moving
            if x.name in free and (top := claim.domain.bounds(x)[1]) is not None
        )
        since = say(", as {}", maths.formula(tops)) if (tops := conjunction(*ends)).free else ()
        sentences.append(
            say(
                "The move from {} needs {}, which holds there{}{}.",
                _class(row.case, argument.inward),
                guard,
                apart,
                since,
            )
        )
    return joined(sentences, " ")
