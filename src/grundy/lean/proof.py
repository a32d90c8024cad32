"""The proof in a Lean file: a lemma for each kind of move and each reply, and their assembly."""

from collections.abc import Callable, Iterator, Sequence

from grundy.errors import BeyondError
from grundy.laws import conditions
from grundy.laws.effects import SymbolicTarget
from grundy.lean.obligations import Obligations, Statement
from grundy.lean.statement import Stated
from grundy.lean.syntax import PLAIN
from grundy.logic.arithmetic import number
from grundy.logic.formulas import FALSE, TRUE, conjunction, differ, disjunction, eq, negation
from grundy.logic.term import Term
from grundy.reasoning.functions import named
from grundy.reasoning.kinds import Kind, Target
from grundy.reasoning.reasons import Reasons
from grundy.reasoning.strategy import Reply, legal_moves

_RANKS = 3  # The prelude's `Size` has so many.
_LOST = {"move": "Law", "offer": "All Law", "split": "Lost Law"}
_WON = {"move": "¬ Law", "offer": "¬ All Law", "split": "Won Law"}
_UNFOLDED = ["Position", "Law", "size", "Less", "All"]
_ON_LISTS = ["List.sum_cons", "List.sum_nil", "List.mem_cons", "List.not_mem_nil"]
_ON_SPLITS = ["Lost", "Won", "List.cons.injEq", "Prod.mk.injEq", "reduceCtorEq"]


class Assembly:
    def __init__(self, stated: Stated, reasons: Reasons) -> None:
        if reasons.replies is None or len(reasons.ranking) > _RANKS:
            values = "nim-values, or " * (stated.form == "split")
            raise BeyondError(f"{values}a strategy that has no short formula")
        self._stated, self._claim, self._replies = stated, stated.claim, reasons.replies
        self._form, self._symbolic = stated.form, stated.claim.domain.symbolic
        self._ranks = [named(self._symbolic.read(text, False).term) for text in reasons.ranking]
        unfolded = [*_UNFOLDED, *stated.parts, *_ON_LISTS, *_ON_SPLITS * (self._form == "split")]
        self.lemmas = Obligations(self._claim, unfolded)
        self._position = self._here("Position", self._claim.domain.formula)
        self._cold = self._here("Law", self._claim.cold)

    def _here(self, name: str, formula: Term) -> Statement:
        return Statement(f"{name} {self._stated.here}", formula, ((formula, {}),))

    def _there(
        self, text: str, formula: Term, template: Term, targets: Sequence[Target]
    ) -> Statement:
        """Lean will unfold the template at each target."""
        places = (dict(zip(self._claim.position, target, strict=True)) for target in targets)
        return Statement(text, formula, tuple((template, place) for place in places))

    def _judged(self, targets: Sequence[Target], lost: bool) -> Statement:
        """That a move leaves a loss, or a win, as the prelude defines those."""
        claim, loses, wins = self._claim, TRUE, FALSE
        for index, target in reversed([*enumerate(targets)]):
            cold, twins = claim.at(claim.cold, target), FALSE
            if self._form == "split" and index + 2 == len(targets):
                twins = conjunction(*map(eq, target, targets[-1]))
            wins = disjunction(conjunction(negation(cold), loses), conjunction(cold, wins))
            loses = disjunction(conjunction(cold, loses), twins)
        formula = loses if lost else wins if self._form == "split" else negation(loses)
        text = f"{(_LOST if lost else _WON)[self._form]} {self._stated.option(targets)}"
        return self._there(text, formula, claim.cold, targets)

    def _lower(self, before: str, after: str) -> str:
        """That a move leads to positions that are smaller."""
        if self._form == "move":
            return f"Position {after} ∧ Less (size {after}) (size {before})"
        return f"All (fun R => Position R ∧ Less (size R) (size {before})) {after}"

    def _safe(self, kind: Kind) -> Statement:
        domain, goals = self._claim.domain.formula, []
        for target in kind.targets:
            falls = conditions.falls(self._symbolic, self._ranks, SymbolicTarget(target, number(1)))
            goals += [self._claim.at(domain, target), falls]
        text = self._lower(self._stated.here, self._stated.option(kind.targets))
        return self._there(text, conjunction(*goals), domain, kind.targets)

    def _by_kinds(
        self, name: str, known: dict[str, Statement], goal: Callable[[Kind], Statement]
    ) -> str:
        """A proof by cases on the move `M`. What is known goes by the names of its proofs."""
        arms = ""
        for rule, kind in enumerate(self._claim.kinds, 1):
            given = known | {"G": Statement.of(kind.guard)}
            lemma = self.lemmas.prove(f"{name}{rule}", kind.variables, given, goal(kind))
            blanks = " ".join("_" * (len(self._claim.position) + len(kind.variables)))
            arms += f"\n    | .rule{rule} {blanks} G => {lemma}"
        return f"match M with{arms}" if arms else "nomatch M"

    def _by_replies(
        self, name: str, known: dict[str, Statement], replies: Sequence[Reply], wins: bool
    ) -> str:
        """Tactics that give a legal move, or a winning one."""
        lines = []
        for place, reply in enumerate(replies, 1):
            ply, when, case = reply.ply, Statement.of(reply.when), f"C{place}"
            given = known | {case: when} if place < len(replies) else known
            guard = Statement.of(ply.kind.guard, ply.chosen)
            legal = self.lemmas.prove(f"{name}Legal{place}", (), given, guard)
            terms = " ".join(map(PLAIN.argument, (*self._claim.position, *ply.values)))
            move = f"Move.rule{self._claim.kinds.index(ply.kind) + 1} {terms} ({legal})"
            proof = f"⟨_, {move}⟩"
            if wins:
                lost = self.lemmas.prove(
                    f"{name}Wins{place}", (), given, self._judged(ply.targets, True)
                )
                option = self._stated.option(ply.targets)
                proof = f".inl ⟨{option}, moved ({move}) (by grind), {lost}⟩"
            lines += [f"by_cases {case} : {when.text}"] * (case in given)
            lines.append(f"{'· ' * (case in given)}exact {proof}")
            known = known | {case: when.denied()}
        if not replies:
            never = self.lemmas.prove(f"{name}Never", (), known, Statement.of(FALSE))
            lines.append(f"exact ({never}).elim")
        return "".join(f"\n  {line}" for line in lines)

    def _theorems(self) -> Iterator[str]:
        claim, form, here = self._claim, self._form, self._stated.here
        position, misere = {"D": self._position}, str(claim.misere).lower()
        cold, others = (position | {"L": law} for law in (self._cold, self._cold.denied()))
        yield (
            f"theorem safe : ∀ P Q, Position P → Move P Q → {self._lower('P', 'Q')} :=\n"
            f"  fun P Q D M => {self._by_kinds('safe', position, self._safe)}"
        )
        outward = self._by_kinds("outward", cold, lambda kind: self._judged(kind.targets, False))
        yield (
            f"theorem outward : ∀ P Q, Position P → Move P Q → Law P → {_WON[form]} Q :=\n"
            f"  fun P Q D M L => {outward}"
        )
        stuck = ""
        if claim.misere:
            moves = [Reply(ply.clause.guard, ply) for ply in legal_moves(claim)]
            yield (
                "theorem movable : ∀ P, Position P → Law P → ∃ Q, Move P Q := by\n"
                f"  intro {here} D L{self._by_replies('movable', cold, moves, False)}"
            )
            end = Statement.of(conjunction(*(negation(move.when) for move in moves)))
            never = self._by_kinds("stuck", position | {"E": end}, lambda _: Statement.of(FALSE))
            stuck = f"\n  by_cases E : {end.text}\n  · exact .inr ⟨rfl, fun Q M => {never}⟩"
            others |= {"E": end.denied()}
        yield (
            "theorem inward : ∀ P, Position P → ¬ Law P →\n"
            f"    (∃ Q, Move P Q ∧ {_LOST[form]} Q) \N{LOGICAL OR} "
            f"({misere} = true ∧ ∀ Q, ¬ Move P Q) := by\n"
            f"  intro {here} D L{stuck}{self._by_replies('inward', others, self._replies, True)}"
        )
        yield from self._conclusion()

    def _conclusion(self) -> Iterator[str]:
        misere, parts = self._claim.misere, self._stated.parts
        game, movable = f"{str(misere).lower()} Move P", "(fun _ => movable)" if misere else "nofun"
        proof = (
            f"{'offer_' * (self._form == 'offer')}law_of _ _ _ _ size safe outward inward {movable}"
        )
        if self._form == "split":
            game, proof = (
                "false (Step Move) (.one P)",
                "split_law_of _ _ _ size safe outward inward",
            )
        yield (
            "theorem law : ∀ P, Position P →\n"
            f"    (Lose {game} ↔ Law P) ∧ (Win {game} ↔ ¬ Law P) :=\n  {proof}"
        )
        if parts:
            asked, stated = (self._here(name, formula) for name, (_, formula) in parts.items())
            same = negation(differ(self._cold.formula, stated.formula))
            agree = Statement(f"({self._cold.text} ↔ {stated.text})", same, stated.unfolded)
            lemma = self.lemmas.prove("agree", (), {"D": self._position, "A": asked}, agree)
            yield (
                f"theorem stated : ∀ P, Position P → Asked P → (Lose {game} ↔ Stated P) :=\n"
                f"  fun {self._stated.here} D A => (law _ D).1.trans ({lemma})"
            )
        yield f"#print axioms {'stated' if parts else 'law'}"

    def sections(self) -> list[str]:
        theorems = [*self._theorems()]
        ranks = PLAIN.point([*self._ranks, *[number(0)] * (_RANKS - len(self._ranks))])
        size = f"def size : Point → Size\n  | {self._stated.here} => {ranks}"
        return [size, *self.lemmas.texts, *theorems]
