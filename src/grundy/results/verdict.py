"""The answer to `prove` and `check`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from grundy.errors import InputError
from grundy.model.convention import Outcome
from grundy.model.move import Move
from grundy.results.columns import aligned
from grundy.results.proved import Provable
from grundy.results.written import Writable
from grundy.words import cut, digits, full_repr, provers, series, show

Status = Literal["proved", "refuted", "checked", "unknown", "rejected"]
_LONGEST_SHOWN = 2000


@dataclass(frozen=True)
class Verdict(Provable, Writable):
    """What is known of a game's law."""

    status: Status
    method: str
    law: str | None = None
    """A Python expression that is true just on the P-positions, or with `values` is the nim-value.

    It is None for an automaton, a refuted claim, and if no law was found.
    """
    names: tuple[str, ...] = ()
    """The coordinates."""
    values: bool = False
    misere: bool = False
    where: str | None = None
    """The law is about the positions that meet this."""
    words: str | None = None
    """The law in English, if it has a common form."""
    counterexample: tuple[Any, ...] | None = None
    """A value for each of the `names`. Any number of piles count as one tuple."""
    outcome: Outcome | None = None
    """Of the counterexample, as `value` and `winning_move` are."""
    value: int | None = None
    winning_move: Move | None = None
    bound: tuple[range, ...] | None = None
    """The box on which a `checked` law is right."""
    strategy: tuple[str, ...] = field(default=(), repr=False)
    conditions: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """Each condition of the proof, and what decided it."""
    notes: tuple[str, ...] = field(default=(), repr=False)
    """Why there is no proof; from `check`, the rules that the proof is about."""
    _claimed: str = field(default="", repr=False)
    """The claim; once it is refuted, what it gives at the counterexample."""
    _statement: str = field(default="", repr=False)
    """What was proved, if it is no formula and no automaton."""
    _least: bool = field(default=True, repr=False)
    replies: tuple[dict[str, str], ...] = field(default=(), repr=False, hash=False, kw_only=True)
    """The strategy as Python: at a won position, the first whose `when` holds wins by `to`."""
    _outline: str = field(default="", repr=False, kw_only=True)
    """The short form of the written proof."""
    _whole: tuple[range, ...] | None = field(default=None, repr=False, kw_only=True)
    """A box that holds every position, if the proof is their table."""
    _listed: bool = field(default=False, repr=False, kw_only=True)
    """Whether the text lists the conditions, as that of `check` does."""
    _any_length: bool = field(default=False, repr=False, kw_only=True)
    """Whether it is about any number of piles, or every word."""
    _player: str | None = field(default=None, repr=False, kw_only=True)
    """The name of the one who starts."""
    _scored: bool = field(default=False, repr=False, kw_only=True)
    _legend: str = field(default="", repr=False, kw_only=True)
    """What the turn means, which the proof has as a coordinate."""
    _with_turn: "Verdict | None" = field(default=None, repr=False, compare=False, kw_only=True)
    """The same verdict with that coordinate."""
    _has_lean = True

    def smtlib(self) -> str:
        """The proof's linear conditions as an SMT-LIB script."""
        from grundy.laws import exports
        from grundy.laws.proof import Proof

        theorem = self._proof("SMT-LIB script")
        if self._any_length:
            raise InputError("There is no SMT-LIB script of a proof for any length.")
        if not (theorem.symbolic and isinstance(theorem.proof, Proof)):
            raise InputError(
                "There is no SMT-LIB script, since the proof is a table and a theorem."
            )
        return exports.smtlib(theorem.symbolic, theorem.proof)

    def dot(self) -> str:
        """The law's automaton in Graphviz's DOT language."""
        from grundy.certificates.theorem import ListProof
        from grundy.laws import exports
        from grundy.laws.proof import Proof
        from grundy.list_laws.patterns import drawn
        from grundy.list_laws.regular import Regular

        symbolic, proof = (theorem := self._proof("automaton")).symbolic, theorem.proof
        if isinstance(proof, ListProof):
            if not isinstance(proof.argument, Regular):
                raise InputError("There is no automaton, since the law is not one of patterns.")
            return drawn(proof.argument.automaton, proof.rules.spec.alphabet)
        if not symbolic or not (law := proof.claim or (isinstance(proof, Proof) and proof.law)):
            raise InputError("The automaton of this law is too large to draw.")
        return exports.dot(symbolic, law, proof.where)

    def __bool__(self) -> bool:
        """So that `assert prove(...)` can fail."""
        return self.status == "proved"

    __repr__ = full_repr

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        if self.status == "refuted":
            yield from self._refutation()
        elif self.status == "rejected":
            yield f"Rejected: {self.method}."
        elif self.status == "unknown":
            cause = "The claim was not settled" if self._claimed else "No law was found"
            yield f"Unknown. {cause}."
        elif self._statement:
            yield f"Proved. {self._statement}"
        else:
            yield from self._law()
        if self._outline:
            yield from ("", *filter(None, [self._legend]), self._outline)
        elif self.strategy:
            turn = self._with_turn and self._with_turn.names[0]
            legend = [self._legend] * bool(
                turn and (self._listed or turn in " ".join(self.strategy))
            )
            yield from ("", *legend, "Strategy, from a position that wins:")
            yield from (f"  {sentence}" for sentence in self.strategy)
        if self._listed and self.conditions:
            yield from ("", *self._steps())
        if self.notes:
            yield from ("", *self.notes)
        if self.conditions and not self._listed:
            yield from ("", self._checkers())

    def _checkers(self) -> str:
        if self._outline:
            return (
                f"Checked by {provers(by for _, by in self.conditions)}. --write FILE.md gives "
                "the whole solution."
            )
        return f"The proof is by computer ({self.method}). --verbose lists its steps."

    def _steps(self) -> Iterator[str]:
        """The lines that say what checked each condition."""
        yield "Proof, with what checked each step:"
        rows = [[f"{by}:", says] for says, by in self.conditions]
        yield from (f"  {line}" for line in aligned(rows, "<<"))

    def _law(self) -> Iterator[str]:
        if self.bound:
            box = series(
                f"{n} in {show(s[0])}..{show(s[-1])}"
                for n, s in zip(self.names, self.bound, strict=True)
            )
            opening = f"Checked for {box}, but not proved."
        elif self.status == "checked":
            opening = f"Checked on {self.method}, but not proved."
        else:
            opening = "Proved."
        scope = [f"where {self.where}"] * bool(self.where) + ["under misère play"] * self.misere
        mover = f"{self._player}, to move," if self._player else "the player to move"
        measure = f"the score of {mover}" if self._scored else "the nim-value"
        subject = f"{measure} is" if self.values else f"{mover} loses exactly when"
        sentence = ", ".join([*scope, subject])
        yield f"{opening} {sentence[0].upper()}{sentence[1:]}"
        if self.law is None:
            yield (
                "    an automaton accepts "
                f"{'the digits of ' * (not self._any_length)}{series(self.names)}"
            )
            yield "No short formula was found. --dot draws the automaton."
        else:
            yield f"    {self.law if len(self.law) <= _LONGEST_SHOWN else cut(self.law, 120)}"
            if len(self.law) > _LONGEST_SHOWN:
                yield "The middle of the law is left out here; --json has it all."
        if self.words and not self._outline:
            yield f"That is, when {self.words}."
        if self.status == "proved" and not self.conditions:
            yield f"The proof is by {self.method}."

    def _refutation(self) -> Iterator[str]:
        pairs = zip(self.names, self.counterexample or (), strict=True)
        place = ", ".join(f"{name} = {full_repr(x)}" for name, x in pairs)
        if self._least:
            yield f"Refuted. The least counterexample is {place}."
        else:
            yield f"Refuted at {place}. The limits left open whether a counterexample is smaller."
        mover = self._player or "the player to move"
        if self.values:
            true, measure = digits(self.value or 0), "score" if self._scored else "nim-value"
            yield f"The {measure} there is {true}, but the claim gives {self._claimed}."
        elif self.outcome == "P":
            yield f"The claim is false there, but {mover} loses."
        else:
            fate = {"N": "wins", "D": "draws", None: "does not lose"}[self.outcome]
            yield f"The claim is true there, but {mover} {fate}."
        if self.outcome == "N" and not self.values:
            yield str(self.winning_move or "There is no move left to make.")
