"""The rules of a game: in their author's words, and then exactly, as the proof reads them."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grundy.documents.tree import Block, Items, Line, Paragraph, Verbatim, line, listed, say, styled
from grundy.laws.spec import GameSpec
from grundy.logic.formulas import TRUE, conjunction, le
from grundy.model.coins import CoinGame
from grundy.model.game import Game
from grundy.reasoning.claim import Claim
from grundy.reasoning.kinds import Kind, Ply
from grundy.reasoning.literals import conjuncts
from grundy.rules import snapshot
from grundy.writeups.halves import VERBS, left_by
from grundy.writeups.maths import Maths

FOR_POINTS = "Each player wants their own total, less the other's, to be large."
_LONGEST = 1500  # Characters of a docstring.


def title_of(name: str, game: Game | None = None) -> str:
    """Rules that are just called `rules` go by the name of their file."""
    if game and name == "rules":
        name = Path(_globals(game).get("__file__") or name).stem
    words = re.sub("[-_]+", " ", name).strip() or name
    return name if ":" in name or not words[0].isalpha() else words[0].upper() + words[1:]


def _globals(game: Game) -> dict[str, Any]:
    return getattr(inspect.unwrap(game.rules), "__globals__", {})


def description(game: Game, misere: bool) -> Line:
    """Its docstring, or that of a file that holds no other game."""
    text = game.in_words(misere)
    around = _globals(game)
    alone = [x.rules for x in around.values() if isinstance(x, Game)] == [game.rules]
    if not text and alone and "__file__" in around:
        text = str(around.get("__doc__") or "").strip().partition("\n\n")[0]
    parts = re.split("`([^`]+)`", " ".join((text or "")[:_LONGEST].split()))
    return line(*(styled("code", part) if i % 2 else part for i, part in enumerate(parts)))


def ending(misere: bool) -> str:
    return f"A player who cannot move {'wins' if misere else 'loses'}."


def in_words(game: Game | None, spec: GameSpec | None, misere: bool) -> Iterator[Block]:
    """Where the moves have no short form. The source stands in for a missing description."""
    words, last = description(game, misere) if game else (), ending(misere)
    if (turns := spec.turns if spec else game and game.encoded) and turns.scored:
        last = FOR_POINTS
    summed = (
        f" The position is a sum of {spec.summands}, and a move is made in one of them."
        if spec and spec.summands > 1
        else ""
    )
    yield Paragraph(line(words, summed, " " * bool(words or summed), last), "Rules.")
    if spec and not (game and game.classic):
        yield Paragraph(line("Exactly, the moves are those that this generator yields."))
        yield Verbatim(
            "\n".join(snapshot.listing(spec.rules, [f"where={spec.where!r}"] * bool(spec.where)))
        )


def exactly(game: Game | None, claim: Claim) -> Iterator[Block]:
    maths, domain, spec = Maths(claim.coordinates), claim.domain, claim.domain.symbolic.spec
    words = description(game, claim.misere) if game else ()
    if spec.summands > 1:
        words = line(words, f" There are {spec.summands} heaps, and a move is made in one of them.")
    if words:
        yield Paragraph(words, "Rules.")
    least = 1 if all((domain.bounds(x)[0] or 0) >= 1 for x in claim.position) else 0
    numbers = "" if spec.signed else "positive " if least else "non-negative "
    numbers += "integer" + "s" * (len(claim.position) > 1)
    plain = set() if spec.signed else {le(least, x) for x in claim.position}
    region = conjunction(*(x for x in conjuncts(domain.formula) if x not in plain))
    among = say(" with {}", maths.formula(region)) if region is not TRUE else ()
    if isinstance(game, CoinGame) and spec.summands == 1:
        start = say(
            "Write {} for a row whose only head is coin {}. By the coin-turning theorem, any row "
            "plays as the sum of its heads: to turn a head to a tail is as good as to add a "
            "second head there, since two equal parts cancel.",
            *[maths.position(claim.position)] * 2,
        )
    elif len(claim.position) > 1:
        start = say(f"A position is {{}}, in {numbers}{{}}.", maths.position(claim.position), among)
    else:
        start = say(
            f"A position is {'an' if spec.signed else 'a'} {numbers} {{}}{{}}.",
            maths.position(claim.position),
            among,
        )
    forms = {kind.form for kind in claim.kinds if len(kind.targets) > 1}
    notes = [
        " The opponent chooses one of the positions offered, and moves from it."
        * ("offer" in forms),
        " All the pieces stay in play, and a move is made in one of them." * ("split" in forms),
    ]
    last = f"{''.join(notes)} {ending(spec.misere)}"
    heading = "" if words else "Rules."
    if claim.kinds and all(_is_free(claim, kind) for kind in claim.kinds):
        targets = listed((left_by(maths, Ply(kind, ())) for kind in claim.kinds), "or")
        yield Paragraph(
            say("{} A move goes to {}, if that is a position.{}", start, targets, last), heading
        )
    elif len(claim.kinds) == 1:
        yield Paragraph(say("{} A move {}.{}", start, _move(maths, claim.kinds[0]), last), heading)
    elif len(verbs := {VERBS[kind.form][1] for kind in claim.kinds}) == 1:
        yield Paragraph(say(f"{{}}{last} A move {verbs.pop()} one of these:", start), heading)
        yield Items(tuple(line(_move(maths, kind, False), ".") for kind in claim.kinds))
    else:
        yield Paragraph(
            say(
                f"{{}}{last} {'A move does one of these:' if verbs else 'There is no move.'}", start
            ),
            heading,
        )
        yield from [Items(tuple(say("It {}.", _move(maths, kind)) for kind in claim.kinds))] * bool(
            verbs
        )


def _is_free(claim: Claim, kind: Kind) -> bool:
    """Whether the move is allowed just where it leads to a position."""
    if kind.form != "move" or kind.variables:
        return False
    return claim.domain.evident(claim.at(claim.domain.formula, kind.targets[0]), kind.guard)


def _move(maths: Maths, kind: Kind, verb: bool = True) -> Line:
    conditions = [
        *maths.phrases(kind.limits),
        *([maths.cases(kind.either)] * (len(kind.either) > 1)),
    ]
    joint = ", where {}" if kind.variables else ", if {}"
    when = say(joint, listed(conditions)) if conditions else ()
    return line(f"{VERBS[kind.form][1]} " * verb, left_by(maths, Ply(kind, kind.variables)), when)
