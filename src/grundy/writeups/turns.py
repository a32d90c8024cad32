"""Written solutions of games with players, results or points."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from grundy.documents.tree import (
    Block,
    Items,
    Line,
    Paragraph,
    Tabular,
    Verbatim,
    line,
    say,
    styled,
)
from grundy.errors import UnsettledError
from grundy.model.convention import Outcome
from grundy.model.game import Game, Part
from grundy.model.options import targets
from grundy.results.solution import Solution
from grundy.results.verdict import Verdict
from grundy.runtime.budget import Budget
from grundy.words import cut
from grundy.writeups import rules, tables
from grundy.writeups.laws import Account

Judge = Callable[[Part], tuple[Outcome, int | None]]
"""From a position to its outcome and its score."""
_STEPS = 1.5e6
_MARKS = {"N": "W", "P": "L", "D": "D"}


def starter(game: Game) -> str:
    return game.player or "the first player"


def rules_of(game: Game) -> Paragraph:
    assert game.turns
    words, sentences = rules.description(game, game.misere), list[str]()
    if game.players:
        sentences.append(f"{game.player} moves first, and then {game.opponent.player}.")
    if game.scored:
        sentences.append(rules.FOR_POINTS)
    else:
        unless = "Unless the rules state a result, a" if game.turns.ends else "A"
        sentences.append(unless + rules.ending(game.misere)[1:])
    if game.loopy:
        sentences.append(
            f"Endless play is {f'a win for {game.endless}' if game.endless else 'a draw'}."
        )
    return Paragraph(line(words, " " * bool(words), " ".join(sentences)), "Rules.")


def _reworded(block: Block, scored: bool) -> Block:
    """The proof is about whoever is to move, and not about who starts."""

    def of(text: Line) -> Line:
        def new(words: str) -> str:
            words = words.replace("first player", "player to move")
            return words.replace("nim-value", "score") if scored else words

        return tuple(x._replace(text=new(x.text)) if x.style == "text" else x for x in text)

    if isinstance(block, Items):
        return Items(tuple(map(of, block.items)))
    return replace(block, text=of(block.text)) if isinstance(block, Paragraph) else block


def with_legend(account: Account, verdict: Verdict, legend: str, heading: str) -> Account:
    """Of a law. The account is that of the game with the turn as a coordinate."""
    note = Paragraph(line(f"The proof counts the turn as a part of the position. {legend}"))
    parts = (account.answer, account.small, account.proof)
    answer, small, proof = ([_reworded(x, verdict._scored) for x in part] for part in parts)
    if verdict._with_turn and isinstance(first := answer[0], Paragraph):
        who = verdict._player or "the first player"
        claim = f"the score of {who} is" if verdict.values else f"{who} loses exactly when"
        law = verdict.words or styled("code", cut(verdict.law or "", 600))
        where = say(" Here {}.", styled("code", verdict.where)) if verdict.where else ()
        opening = Paragraph(say("{} {}.{}", claim[0].upper() + claim[1:], law, where), heading)
        general = replace(first, heading="With the turn.")
        answer = [opening, general, *answer[1:]] if verdict.law else answer
    return Account([*account.rules, note], answer, small, proof, account.by_hand)


def question(result: Solution) -> Iterator[Block]:
    (part,) = result.position.parts
    start, who = styled("code", cut(str(part), 400)), starter(part.game)
    yield Paragraph(say("Who wins from {}, with {} to move?", start, who), "Question.")
    yield Paragraph(
        line(cut(str(replace(result, explanation=None)).partition("\n")[0], 700)), "Answer."
    )


def _reachable(starts: Iterable[Part], budget: Budget) -> list[Part] | None:
    with budget.trying(_STEPS, UnsettledError):
        seen = dict.fromkeys(itertools.islice(starts, tables.MOST_ENTRIES + 1))
        for part in (queue := [*seen]):
            for option in part.game.options(at := part.coordinates):
                budget.spend(5 * len(targets(option)))
                left = (x for parts in part.after(at, option) for x in parts)
                queue += (new := [x for x in left if x not in seen])
                seen.update(dict.fromkeys(new))
                if len(seen) > tables.MOST_ENTRIES:
                    return None
        return [*seen] if 0 < len(seen) <= tables.MOST_ENTRIES else None
    return None


def _rule(game: Game) -> str:
    """How a reader checks an entry."""
    assert game.turns
    if game.scored:
        again = " If they move again, that entry is added instead." * game.turns.repeats
        return (
            "Each entry is the score of the player to move: the most that one of their moves "
            f"gains, less the entry of the position that it leads to.{again} Where the game ends, "
            "it is what the rules give them there, or 0."
        )
    draws = bool(game.turns.draws_to)
    again = ", or keeps the turn at one marked W" * game.turns.repeats
    return (
        "W means that the player to move wins, " + ("D that it is a draw, " * draws) + "and L that "
        "they lose. Where the game ends, the rules give the mark. Elsewhere it is W if some move "
        f"leads to a position marked L{again}. Otherwise it is "
        + ("D if some move leads to one marked D, and L if none does." if draws else "L.")
    )


def table(starts: Iterable[Part], judge: Judge, budget: Budget) -> list[Block] | None:
    """Of all that play can reach, if that is little. With cycles, such a table is no proof."""
    if not (parts := _reachable(starts, budget)) or parts[0].game.loopy:
        return None
    text = f"The table holds every position that play can reach. {_rule(parts[0].game)}"
    blocks: list[Block] = [Paragraph(line(text), "Table.")]
    for game in dict.fromkeys(part.game for part in parts):
        found = {part.coordinates: judge(part) for part in parts if part.game is game}
        entries = {
            at: _MARKS[outcome] if score is None else score
            for at, (outcome, score) in found.items()
        }
        blocks += [Paragraph(line(f"With {game.player} to move:"))] * bool(game.player)
        grids: Iterable[Tabular] = tables.grids(
            game.signature.names(len(next(iter(found)))), entries, True
        )
        blocks += grids
    return blocks


def best_play(explanation: str) -> list[Block]:
    opening, _, rest = explanation.partition("\n")
    rows, _, ending = rest.rpartition("\n")
    return (
        [Paragraph(line(opening), "Play."), Verbatim(rows), Paragraph(line(ending))] if rows else []
    )
