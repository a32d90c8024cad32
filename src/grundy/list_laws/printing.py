"""A strategy for lists as Python: when to make each reply, and the position that it leaves."""

from grundy.errors import BeyondError
from grundy.list_laws.features import spelling
from grundy.list_laws.induction import FIRST_LEGAL, ListReply, choice_names
from grundy.list_rules import sequences
from grundy.list_rules.rules import ListRules, MoveKind, code
from grundy.list_rules.values import ZERO, ListSegment
from grundy.logic.formulas import TRUE
from grundy.logic.lists.folds import ITEMS, LENGTH, PLACE, item, rewritten
from grundy.logic.python import OR, python
from grundy.logic.term import Term, variable


class Printer:
    """Of one kind of move. Each part that is done becomes a variable, with its text as name."""

    def __init__(self, rules: ListRules, kind: MoveKind) -> None:
        self._rules, self._kind, self._list = rules, kind, rules.spec.list_name
        self.names = choice_names(rules, kind)
        self._place = spelling(rules.spec, self.names)["i"]
        self._given = {c.name: name for c, name in zip(kind.choices, self.names, strict=True)}
        self._given |= {
            LENGTH.name: f"len({self._list})",
            PLACE.name: self._place,
            ITEMS: self._list,
        }

    def _renamed(self, term: Term) -> Term:
        if term.op == "var":
            return variable(self._given.get(term.name, term.name))
        if term.op == "item":
            entry, alphabet = (
                f"{self._given[term.data[0]]}[{python(term.args[0])}]",
                self._rules.spec.alphabet,
            )
            return variable(
                f"{alphabet!r}.index({entry})" if alphabet and term.data[0] == ITEMS else entry
            )
        if term.op != "fold":
            return term
        if term.data in ("nth", "mex"):
            raise BeyondError("a search through the list")
        each = self._each(*term.args)
        return variable(
            f"{term.data}(({each}), default=0)"
            if term.data in ("min", "max")
            else f"{'sum' if term.data == 'sum' else 'nim_sum'}({each})"
        )

    def _each(self, test: Term, body: Term | str) -> str:
        loop = (
            f"{body if isinstance(body, str) else python(body)} for {self._place} in "
            f"range(len({self._list}))"
        )
        return loop if test is TRUE else f"{loop} if {python(test, OR)}"

    def text(self, term: Term, binding: int = 0) -> str:
        return python(rewritten(term, self._renamed), binding)

    def _item(self, segment: ListSegment) -> str:
        alphabet, value = self._rules.spec.alphabet, code(segment.value)
        if not alphabet:
            return self.text(value)
        return (
            repr(alphabet[value.constant])
            if value.constant is not None and 0 <= value.constant < len(alphabet)
            else f"{alphabet!r}[{self.text(value)}]"
        )

    def _segment(self, segment: ListSegment) -> str:
        """As the items of a list display."""
        if not segment.places:
            return (
                self._item(segment)
                if segment.test is TRUE
                else f"*([{self._item(segment)}] if {self.text(segment.test, OR)} else [])"
            )
        way = "[::-1]" * segment.backwards
        if segment.test is not TRUE or code(segment.value) is not item(PLACE):
            test = rewritten(sequences.has(segment), self._renamed)
            return f"*[{self._each(test, self._item(segment))}]{way}"
        low, high = segment.places
        sure = self._rules.flow(self._rules.domain, self._kind.guard).larger(high, 0)
        start, stop = self.text(low) * (low is not ZERO), self.text(sure) * (high is not LENGTH)
        return f"*{self._list}[{start}:{stop}]{way}"

    def target(self) -> tuple[list[str], str]:
        """The scalars, and the list."""
        target = self._kind.target
        items = f"[{', '.join(map(self._segment, target.items.segments))}]"
        items = {"up": "sorted({})", "down": "sorted({}, reverse=True)"}.get(
            target.items.order, "{}"
        ).format(items)
        return [
            *map(self.text, target.scalars)
        ], f"''.join({items})" if self._rules.spec.alphabet else items

    def choices(self, reply: ListReply) -> list[str]:
        """Each may use the names of those before it."""
        texts = [*reply.choices]
        if FIRST_LEGAL in texts[:1]:
            legal = bound(self.names[1:], texts[1:], self.text(self._kind.guard))
            texts[0] = (
                f"next(({self.names[0]} for {self.names[0]} in range(len({self._list})) if "
                f"{legal}), 0)"
            )
        return texts

    def reply(self, reply: ListReply, law: str) -> dict[str, str]:
        spec, (scalars, items), choices = self._rules.spec, self.target(), self.choices(reply)
        named = dict(zip((*spec.scalars, spec.list_name), (*scalars, items), strict=True))
        to = ", ".join(
            map(named.__getitem__, spec.names) if spec.alphabet else [*scalars, f"*{items}"]
        )
        to = f"[{items}]" if not (spec.alphabet or scalars) else f"[[{to}]]"
        named[spec.list_name] = items if spec.alphabet else f"tuple({items})"
        wins = (
            f"{self.text(self._kind.guard, OR + 1)} and (lambda {', '.join(named)}: "
            f"{law})({', '.join(named.values())})"
        )
        return {
            "when": reply.when or bound(self.names, choices, wins),
            "to": bound(self.names, choices, to),
        }


def bound(names: list[str], values: list[str], text: str) -> str:
    for name, value in reversed([*zip(names, values, strict=True)]):
        text = f"(lambda {name}: {text})({value})"
    return text
