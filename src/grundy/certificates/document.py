"""A certificate as JSON text. docs/laws.md describes the format."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

import numpy as np

from grundy.certificates.quotient import QuotientProof
from grundy.certificates.theorem import ListProof, PeriodProof, SumOfParts, Theorem
from grundy.errors import InputError
from grundy.laws.law import Formula, Law, Learnt
from grundy.laws.proof import Proof
from grundy.laws.spec import GameSpec
from grundy.laws.window import Window
from grundy.list_laws.induction import ListInduction, ListReply
from grundy.list_laws.regular import Dfa, Regular
from grundy.list_laws.takes import TakeRange
from grundy.list_rules.rules import ListRules, ListSpec
from grundy.logic.automata.automaton import Automaton
from grundy.logic.automata.numeration import Numeration
from grundy.misere.diagrams import MAX_ORDER
from grundy.misere.monoid import Monoid
from grundy.model.code import Code
from grundy.model.code_text import code_data, code_from_data
from grundy.model.turning import Spanned
from grundy.model.turns import Turns
from grundy.periods.cycle import Cycle, Periodic
from grundy.rules import snapshot
from grundy.words import show

_LONGEST_RECURRENCE = 8
FORMAT, VERSION = "grundy certificate", 1
MALFORMED = (
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    SyntaxError,
    TypeError,
    ValueError,
)
"""What data of the wrong shape raises."""


class RejectedError(Exception):
    """A certificate is damaged or wrong. The message says how."""


def digest(data: Any) -> str:
    """The same however the JSON was laid out."""
    return hashlib.sha256(
        json.dumps(data, sort_keys=True, separators=(",", ":")).encode()
    ).hexdigest()


def write(certificate: Theorem, **more: Any) -> str:
    content = {"format": FORMAT, "version": VERSION} | _data(certificate) | more
    return json.dumps(content | {"sha256": digest(content)}, indent=1) + "\n"


def _subject(spec: GameSpec | ListSpec) -> dict[str, Any]:
    return {name: x for name, x in asdict(spec).items() if name != "turns" or x}


def _turns(subject: dict[str, Any]) -> Turns | None:
    if (data := subject.get("turns")) is None:
        return None
    flags = {name: _of(bool, data[name]) for name in ("scored", "ends", "repeats", "misere")}
    turns = Turns(_texts(data["players"]), draws_to=_of(int, data["draws_to"]), **flags)
    fits = len(turns.players) in (0, 2) and turns.draws_to in (0, 1, 2)
    _require(fits and turns.misere == subject["misere"], "the turns are not those of a game")
    return turns


def _data(certificate: Theorem) -> dict[str, Any]:
    proof = certificate.proof
    subject = _subject(certificate.spec) if certificate.spec else None
    content: dict[str, Any] = {"game": certificate.game, "subject": subject}
    if isinstance(proof, ListProof):
        return content | _list_data(proof)
    if isinstance(proof, QuotientProof):
        content["quotient"] = _quotient_data(proof)
        content |= {"least": proof.least} if proof.claim else {}
    else:
        content |= _induction_data(proof) if isinstance(proof, Proof) else _period_data(proof)
    if proof.claim or not isinstance(proof, QuotientProof):
        content |= {"claim": proof.claim and _law_data(proof.claim), "where": proof.where}
    return content


def _list_data(proof: ListProof) -> dict[str, Any]:
    match argument := proof.argument:
        case ListInduction():
            replies = {
                k: [reply._asdict() for reply in getattr(argument, k)] for k in ("replies", "moves")
            }
            data = {"induction": {"law": argument.law, "ranking": argument.ranking, **replies}}
        case Regular(automaton, ranking):
            rows = [
                " ".join(map(str, row)) for row in (sorted(automaton.accepting), *automaton.table)
            ]
            data = {
                "automaton": {"accepting": rows[0], "transitions": rows[1:], "ranking": ranking}
            }
        case SumOfParts(value):
            data = (
                {"part": _data(value)} if isinstance(value, Theorem) else {"takes": value._asdict()}
            )
    stated = {"claim": proof.claim, "where": proof.where, "values": proof.values}
    return {"subject": _subject(proof.rules.spec), "list": data} | stated


def _induction_data(proof: Proof) -> dict[str, Any]:
    return {
        "law": _law_data(proof.law),
        "ranking": proof.ranking,
        "window": proof.window and asdict(proof.window),
        "confined": proof.confined,
    } | ({"partial": True} if proof.partial else {})


def _period_data(proof: PeriodProof) -> dict[str, Any]:
    return {
        "code": code_data(proof.code),
        "misere": proof.misere,
        "cycle": asdict(proof.cycle),
        "least": proof.least,
    }


def _quotient_data(proof: QuotientProof) -> dict[str, Any]:
    data: dict[str, Any] = {
        "table": [_joined(row) for row in proof.monoid.table],
        "p_portion": _joined(np.flatnonzero(proof.monoid.p_portion)),
        "pretension": _joined(proof.values),
    }
    if isinstance(proof.moves, Code):
        return data | {"code": code_data(proof.moves), "cycle": proof.cycle and asdict(proof.cycle)}
    positions = [
        {"name": name, "options": [" ".join(map(str, option)) for option in options]}
        for name, options in proof.moves()
    ]
    return data | {"positions": positions}


def _law_data(law: Law) -> dict[str, Any]:
    if isinstance(law, Formula):
        return {"kind": "formula", "values": law.values, "text": law.text}
    if isinstance(law, Periodic):
        shape = {"start": law.start, "period": law.period, "labels": _joined(law.labels)}
        return {"kind": "periodic", "values": law.values, **shape}
    automaton = law.automaton
    return {
        "kind": "automaton",
        "base": automaton.numeration.base,
        "recurrence": automaton.numeration.recurrence,
        "accepting": _joined(np.flatnonzero(automaton.accepting)),
        "transitions": [_joined(row) for row in automaton.table],
    }


def _joined(numbers: Any) -> str:
    return " ".join(map(str, numbers.tolist()))


def read(content: bytes | str) -> Theorem:
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        raise RejectedError(
            "it is not whole JSON, so it was cut short or is no certificate"
        ) from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise RejectedError("it is no certificate of grundy's")
    if data.pop("sha256", None) != digest(data):
        raise RejectedError("it was altered after it was written")
    if data.get("version") != VERSION:
        raise InputError(
            f"The certificate is of version {show(data.get('version'))}. It needs a newer grundy."
        )
    try:
        if "list" in data:
            return _list_certificate(data)
        return _quotient_certificate(data) if "quotient" in data else _of_numbers(data)
    except MALFORMED as error:
        causes = {
            KeyError: f"it lacks {error}",
            SyntaxError: "its source is not Python",
            ValueError: str(error),
        }
        cause = causes.get(type(error), "a field is of the wrong kind")
        raise RejectedError(f"it is malformed: {cause}") from None


def _of(kind: type, value: Any, optional: bool = False) -> Any:
    if type(value) is not kind and not (optional and value is None):
        raise TypeError
    return value


def _require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(what)


def _of_numbers(data: dict[str, Any]) -> Theorem:
    return _period_certificate(data) if "cycle" in data else _certificate(data)


def _texts(data: Any) -> tuple[str, ...]:
    return tuple(_of(str, text) for text in _of(list, data))


def _list_certificate(data: dict[str, Any]) -> Theorem:
    subject = data["subject"]
    names, name, alphabet = (
        _texts(subject["names"]),
        subject["list_name"],
        _of(str, subject["alphabet"]),
    )
    _require(all(map(str.isidentifier, names)) and len({*names}) == len(names), "a name is no name")
    _require(name in (names if alphabet else names[-1:]), "the list is no parameter")
    _require(len({*alphabet}) == len(alphabet), "the alphabet has a letter twice")
    given = _of(str, subject["where"], True), _of(bool, subject["misere"])
    rules = ListRules(
        ListSpec(
            snapshot.as_shown(subject["rules"]), names, name, alphabet, *given, _turns(subject)
        )
    )
    stated = _of(str, data["claim"], True), _of(str, data["where"], True), _of(bool, data["values"])
    return Theorem(
        _of(str, data["game"]), None, ListProof(rules, _argument(data["list"], alphabet), *stated)
    )


def _argument(whole: dict[str, Any], alphabet: str) -> ListInduction | SumOfParts | Regular:
    ((kind, data),) = whole.items()
    if kind == "induction":
        replies, moves = (
            tuple(
                ListReply(_of(int, x["kind"]), _texts(x["choices"]), _of(str, x["when"], True))
                for x in data[k]
            )
            for k in ("replies", "moves")
        )
        return ListInduction(_of(str, data["law"]), _texts(data["ranking"]), replies, moves)
    if kind == "automaton":
        table = tuple((*_numbers(row).tolist(),) for row in data["transitions"])
        _require(alphabet and {*map(len, table)} == {len(alphabet)}, "a row is too short or long")
        _require(max(map(max, table)) < len(table), "a number is no state")
        return Regular(
            Dfa(table, frozenset(_numbers(data["accepting"]).tolist())), _texts(data["ranking"])
        )
    return SumOfParts(
        TakeRange(*_texts([data["fewest"], data["most"]])) if kind == "takes" else _of_numbers(data)
    )


def _certificate(data: dict[str, Any]) -> Theorem:
    spec = _spec(data["subject"])
    law = _law(data["law"], spec)
    ranking = tuple(_of(str, rank) for rank in _of(list, data["ranking"]))
    window = data["window"] and Window(**{k: _of(int, v) for k, v in data["window"].items()})
    _require(
        bool(window) == isinstance(law, Periodic) != bool(ranking), "it needs a ranking or a window"
    )
    _require(not window or (window.threshold >= 0 and window.modulus > 0), "the window is empty")
    claim = data["claim"] and _law(data["claim"], spec)
    if not isinstance(claim, Formula | None):
        raise TypeError
    where, confined = _of(str, data["where"], True), _of(bool, data["confined"])
    partial = _of(bool, data.get("partial", False))
    if spec.turns:
        plain = not (window or (partial and spec.turns.scored))
        _require(plain and law.values == spec.turns.scored, "the law is for another kind of play")
    proof = Proof(law, ranking, window or None, claim, where, confined, partial)
    return Theorem(_of(str, data["game"]), spec, proof)


def _period_certificate(data: dict[str, Any]) -> Theorem:
    spec = None if data["subject"] is None else _spec(data["subject"])
    misere = _of(bool, data["misere"])
    _require(
        not spec or (spec.misere == misere and not spec.turns),
        "the rules are for another kind of play",
    )
    proof = PeriodProof(_code(data["code"]), misere, _cycle(data["cycle"]), *_claim(data, misere))
    return Theorem(_of(str, data["game"]), spec, proof)


def _claim(data: dict[str, Any], misere: bool) -> tuple[Formula | None, str | None, int]:
    """About one heap: the formula, its `where`, and the least heap."""
    least, where = int(bool(data.get("least"))), _of(str, data["where"], True)
    if data["claim"] is None:
        return None, None, least
    claim = Formula(_of(str, data["claim"]["text"]), _of(bool, data["claim"]["values"]))
    _require(not (misere and claim.values), "misère play has no nim-values")
    return claim, where, least


def _cycle(data: dict[str, Any]) -> Cycle:
    cycle = Cycle(**{name: _of(int, number) for name, number in data.items()})
    _require(cycle.period > 0 <= min(cycle.preperiod, cycle.saltus), "the cycle is none")
    return cycle


def _code(data: dict[str, Any]) -> Code:
    try:
        return code_from_data(data)
    except InputError:
        raise ValueError("the code has a bad digit") from None


def _quotient_certificate(whole: dict[str, Any]) -> Theorem:
    data = whole["quotient"]
    spec = None if whole["subject"] is None else _spec(whole["subject"])
    _require(not (spec and spec.turns), "the rules are for another kind of play")
    rows, values = [*map(_numbers, _of(list, data["table"]))], _numbers(data["pretension"])
    _require(0 < (order := len(rows)) <= MAX_ORDER, "the table is empty or too large")
    _require({*map(len, rows)} == {order}, "the table is not square")
    lost = _numbers(data["p_portion"])
    inside = all((numbers < order).all() for numbers in (*rows, values, lost))
    _require(inside and len(values), "a number is no element")
    monoid = Monoid(np.array(rows, np.uint16), np.isin(np.arange(order), lost))
    if "code" in data:
        _require(not isinstance(code := _code(data["code"]), Spanned), "coins have no heaps")
        cycle = None if data["cycle"] is None else _cycle(data["cycle"])
        claim = _claim(whole, True) if "claim" in whole else (None, None, 0)
        _require(cycle or not claim[0], "its law needs a period")
        proof = QuotientProof(monoid, values, code, cycle, *claim)
    else:
        listing = tuple(
            (
                _of(str, entry["name"]),
                tuple((*_numbers(x).tolist(),) for x in _of(list, entry["options"])),
            )
            for entry in _of(list, data["positions"])
        )
        _require(len(listing) + 1 == len(values) and not spec, "the positions do not add up")
        for number, (_, options) in enumerate(listing, 1):
            _require(all(x < number for option in options for x in option), "a move leads onward")
        proof = QuotientProof(monoid, values, lambda: listing)
    return Theorem(_of(str, whole["game"]), spec, proof)


def _spec(data: dict[str, Any]) -> GameSpec:
    parameters, names = (
        tuple(_of(str, n) for n in _of(list, data[k])) for k in ("parameters", "names")
    )
    starred, summands = _of(str, data["starred"], True), _of(int, data["summands"])
    for listed in (parameters, names):
        _require(len({*listed, starred}) > len(listed), "a name is used twice")
    _require(
        all(name.isidentifier() for name in (*parameters, *names, starred or "x")),
        "a name is no name",
    )
    _require(names and summands > 0 and len(names) % summands == 0, "the coordinates do not add up")
    spec = snapshot.restore(rules := snapshot.as_shown(data["rules"]))[0].node.args
    # A wrapper may have names of its own, but none that stands for another coordinate.
    turns = _turns(data)
    _require(not turns or (summands == 1 and parameters), "a game with turns has no sums")
    first = bool(turns and not turns.players)
    named = enumerate((parameter.arg for parameter in (*spec.posonlyargs, *spec.args)), first)
    agree = all(name not in parameters or parameters.index(name) == i for i, name in named)
    agree &= summands > 1 or names[: len(parameters)] == parameters
    _require(agree, "the names are not those in the rules")
    where = _of(str, data["where"], True)
    signed = _of(bool, data["signed"])
    misere = _of(bool, data["misere"])
    return GameSpec(rules, parameters, starred, names, summands, where, signed, misere, turns)


def _numbers(text: Any) -> Any:
    numbers = np.array(_of(str, text).split(), np.int64)
    _require((numbers >= 0).all(), "a number is negative")
    return numbers


def _law(data: dict[str, Any], spec: GameSpec) -> Law:
    if data["kind"] == "formula":
        return Formula(_of(str, data["text"]), _of(bool, data["values"]))
    if data["kind"] == "periodic":
        start = _of(int, data["start"])
        period = _of(int, data["period"])
        labels = _numbers(data["labels"])
        _require(
            start >= 0 and 0 < period <= len(labels) and len(spec.names) == 1,
            "the period does not fit",
        )
        return Periodic.ending(start, labels, period, _of(bool, data["values"]))
    _require(data["kind"] == "automaton", "the law is of an unknown kind")
    given = data.get("recurrence") or ([1, 1] if data["base"] == "zeckendorf" else [data["base"]])
    _require(len(given) <= _LONGEST_RECURRENCE, "the recurrence is too long")
    numeration = Numeration(tuple(_of(int, coefficient) for coefficient in given))
    table = np.array([_numbers(row) for row in data["transitions"]])
    _require(
        numeration.base > 1 and table.shape[1] == numeration.base ** len(spec.names),
        "a row is too short or long",
    )
    _require(
        table.max() < len(table) and table[0, 0] == 0, "the automaton is no automaton of numbers"
    )
    accepting = np.zeros(len(table), bool)
    accepting[_numbers(data["accepting"])] = True
    return Learnt(Automaton(numeration, spec.names, table.astype(np.int32), accepting))
