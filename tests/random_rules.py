"""Random rules, as source text."""

from hypothesis import strategies as st

seeds = st.integers(0, 2**32)
_CONTAINERS = ["row", "TABLE", "{1, 4, 9}", "range(1, 9, 2)"]


class Writer:
    """Writes a function body out of everything that plain rules may use, errors included."""

    def __init__(self, rng, move, risky):
        self.rng, self.move, self.risky = rng, move, risky
        self.loops = 0

    def atom(self, names):
        return self.rng.choice([*names, *names, str(self.rng.randint(-3, 9))])

    def number(self, names, depth=2):
        pick = self.rng.choice
        if depth == 0 or self.rng.random() < 0.25:
            return self.atom(names)
        x, y, z = (self.number(names, depth - 1) for _ in range(3))
        test = self.test(names, depth - 1)
        forms = [
            *[f"({x} {pick('+-+-*&|^')} {y})"] * 8,
            f"({x} {pick(['//', '%'])} {pick([2, 3, 7, -2, -5])})",
            f"({x} {pick(['//', '%'])} ({y} or 3))",
            f"({x} {pick(['<<', '>>', '**'])} ({y} % 4))",
            f"({pick('-~+')}{x})",
            f"{pick(['min', 'max', 'gcd'])}({x}, {y}, {z})",
            f"abs({x})",
            f"isqrt(abs({x}))",
            f"({x}).{pick(['bit_length', 'bit_count'])}()",
            f"({x} if {test} else {y})",
            f"({x} {pick(['and', 'or'])} {y})",
            f"({test} + {x})",
            f"divmod({x}, 4)[{pick([0, 1, -1])}]",
            f"sorted([{x}, {y}, {z}], reverse={pick([True, False])})[{pick([0, 1, 2])}]",
            f"row[{x} % 3]",
            f"row[{pick([0, 1, -1])}]",
            f"sum(row[{pick(['1:', ':2', '::-1', '::2'])}])",
            f"row.count({x})",
            f"len(set([{x}, *row]))",
            f"sum(w * {x} for w in range({y} % 4) if w != {z})",
            f"max((w ^ {x} for w in range({y} % 3)), default={z})",
            f"min(({x}, {y}), ({z}, 1))[1]",
            f"len(range({x} % 9, {y} % 9, {pick([1, 2, -1, -3])}))",
            f"TABLE[{x} % 40]",
            f"clamp({x}, high={y})",
            f"steps({x} % 20)",
        ]
        if self.risky:
            forms += [f"({x} // {y})", f"row[{x}]", f"isqrt({x})", f"({x} >> {y})"]
            forms += [f"({x} * 2**62 * {y} // 2**63)", f"min(range({x} % 3))"]
        return pick(forms)

    def test(self, names, depth=2):
        pick = self.rng.choice
        x, y = (self.number(names, max(depth - 1, 0)) for _ in range(2))
        sign = pick(["<", "<=", ">", ">=", "==", "!="])
        if depth == 0:
            return f"({x} {sign} {y})"
        p, q = (self.test(names, depth - 1) for _ in range(2))
        return pick(
            [
                *[f"({x} {sign} {y})"] * 4,
                f"({x} {sign} {y} <= {self.atom(names)})",
                f"({p} {pick(['and', 'or'])} {q})",
                f"(not {p})",
                f"({x} {pick(['in', 'not in'])} {pick(_CONTAINERS)})",
                f"{pick(['any', 'all'])}(w {sign} {x} for w in row)",
                f"{pick(['any', 'all'])}([w {sign} {x} for w in range({y} % 4)])",
                f"(row {sign} [{x}, {y}, 2])",
                f"bool(range({x}, {y}, {pick([1, -1, 3])}))",
            ]
        )

    def block(self, names, depth, in_loop=False):
        count = self.rng.randint(1, 3)
        return [line for _ in range(count) for line in self.statement(names, depth, in_loop)]

    def nested(self, head, names, depth, in_loop):
        return [head, *(f"    {line}" for line in self.block(names, depth - 1, in_loop))]

    def statement(self, names, depth, in_loop):
        pick = self.rng.choice
        x, y = self.number(names), self.number(names, 1)
        kinds = (
            ["move"] * 3 + ["assign"] * 2 + ["jump"] + ["if", "for", "for", "while"] * bool(depth)
        )
        match pick(kinds):
            case "move":
                return self.move(self, names)
            case "assign":
                return pick(
                    [
                        [f"{pick('uv')} = {x} % 50"],
                        [f"{pick('uv')} {pick('+-^')}= {y} % 7"],
                        [f"u, v = v, {y} % 9"],
                        [f"row[{y} % 3] {pick(['=', '+='])} {x} % 11"],
                        ["alias = row", f"alias[{pick('012')}] = {y} % 5"],
                        ["row.sort()"],
                        [f"u, *rest = row[0], {y} % 6, v", "v = rest[0]"],
                    ]
                )
            case "jump":
                jump = pick(["break", "continue"] * 3 * in_loop + ["return"])
                return [f"if {self.test(names, 1)}:", f"    {jump}"]
            case "if":
                lines = self.nested(f"if {self.test(names)}:", names, depth, in_loop)
                return lines + pick([[], self.nested("else:", names, depth, in_loop)])
            case "for":
                self.loops += 1
                k = f"k{self.loops}"
                head = pick(
                    [
                        f"{k} in range(1, {y} % 5)",
                        f"{k} in range({y} % 6, -1, {pick([-1, -2])})",
                        f"{k} in reversed(range({y} % 4))",
                        f"{k} in reversed(range({y} % 7, 1, {pick([-1, -2])}))",
                        f"{k} in range(3)",
                        f"{k} in (1, {y})",
                        f"_, {k} in enumerate(row)",
                        f"{k}, _ in enumerate(range({y} % 4), 1)",
                        f"_, {k} in combinations((1, 2, 5), 2)",
                        f"{k} in powers({y} % 9)",
                    ]
                )
                lines = self.nested(f"for {head}:", [*names, k], depth, True)
                return lines + pick([[], [], self.nested("else:", names, depth, in_loop)])
        self.loops += 1
        k = f"k{self.loops}"
        head, *body = self.nested(f"while {k} < {y} % 6:", [*names, k], depth, True)
        return [f"{k} = 0", head, f"    {k} = 2 * {k} + 1", *body]


_HELPERS = """
TABLE = [i * i % 23 for i in range(40)]

def clamp(x, low=0, high=5):
    if x < low:
        return low
    return high if x > high else x

def steps(x):
    count = 0
    while True:
        if x < 2:
            return count
        x, count = x // 2, count + 1

def powers(top):
    p = 1
    while p <= top:
        yield p
        p *= 2
"""


def _source(decorator, lines):
    body = "\n".join(f"    {line}" for line in ["u, v, row = a, 1, [a, b, 3]", *lines])
    return f"{_HELPERS}\n{decorator}\ndef g(a, b):\n{body}\n"


def any_program(rng):
    """Rules that may yield anything, and need not be a game."""

    def move(writer, names):
        p, q = (f"({writer.number(names)}, {writer.number(names, 1)})" for _ in range(2))
        return [f"yield {rng.choice([p, p, p, f'split({p}, {q})', f'offer({p}, {q})'])}"]

    writer = Writer(rng, move, risky=True)
    names = ["a", "b", "u", "v"]
    return _source("@game(signed=True)", writer.block(names, 3) + move(writer, names))


_DRESSING = """
from functools import wraps

most, shift = 2, 5

def lowered(row, by=1):
    same = row
    same[0] -= by
    return same

def near(most):
    def decorate(moves):
        @wraps(moves)
        def filtered({parameters}):
            for s, t in moves({parameters}):
                if abs(s) % 7 <= most:
                    yield s, t
        return filtered
    return decorate

def shifted(moves, shift=1):
    @wraps(moves)
    def outer(a, b, *, times=2):
        yield from ((s + shift * times, t) for s, t in moves(b, a))
    return outer

def pairs(a, b, *, steps=(1, 3)):
    for step in steps:
        yield a - step, b + most
"""


def dressed_program(rng):
    """As `any_program`, with decorators, closures, defaults, `yield from` and aliased lists.

    The wrappers, the family and the module each have their own `most` and `shift`.
    """

    def move(writer, names):
        x, y = writer.number(names, 1), writer.number(names, 1)
        return rng.choice(
            [
                *[[f"yield {x}, {y}"]] * 3,
                [f"yield from pairs({x}, {y})"],
                [f"yield from pairs({x}, {y}, steps=(most, limit))"],
                [f"yield from [(w, {x}) for w in range({y} % 3)]"],
                [f"yield from [lowered([{x}, w], most) for w in range(2)]"],
                [f"pair = [{x}, {y}]", "yield from (lowered(pair) for _ in range(2))"],
                [f"pair = [{x}, {y}]", "yield from [lowered(pair) for _ in range(2)]"],
                [
                    f"pair = [{x}, {y}]",
                    "yield max([lowered(pair, w)[0] for w in (1, -2)]), pair[0]",
                ],
                [f"def late(k=u): return k, v + {y}", f"u, v = v, {x} % 9", "yield late()"],
                [f"limit = (limit + {x}) % 6", "yield limit, shift"],
            ]
        )

    writer, names = (
        Writer(rng, move, risky=rng.random() < 0.3),
        ["a", "b", "u", "v", "most", "limit"],
    )
    lines = ["u, v, row = a, 1, [a, b, 3]", *writer.block(names, 2), *move(writer, names)]
    wrappers = rng.sample([f"@near({rng.randint(2, 6)})", "@shifted"], rng.randint(0, 2))
    rules = ["@game(signed=True)", *wrappers, "def rules(a, b, *, limit=most + 1):"]
    rules += [f"    {line}" for line in lines]
    family = "".join(f"    {line}\n" for line in [*rules, "return rules"])
    dressing = _DRESSING.format(parameters=rng.choice(["a, b", "x, y", "*position"]))
    own = rng.choice(["most", "most, shift=3"])
    return f"{_HELPERS}{dressing}\ndef family({own}):\n{family}\ng = family({rng.randint(0, 4)})\n"


def small_game(rng, kind="move", risky=False):
    """A game on (a, b) whose moves may raise b. Risky ones may fail, or leave the game."""

    def move(writer, names):
        x, y = writer.number(names, 1), writer.number(names, 1)
        target = rng.choice(
            [f"a - 1 - {x} % 3, b + {y} % 4 - 1", f"a, b - 1 - {y} % 3", f"{x} % (a + 1), b - 1"]
        )
        made = (
            "s, t" if kind == "move" or rng.random() < 0.4 else f"{kind}((s, t), (s // 2, t // 3))"
        )
        guard = "s >= 0 and t >= 0 and (s, t) != (2, 3)"
        if risky and rng.random() < 0.3:
            guard = rng.choice(["s >= 0 and t >= 0", f"{guard} or (a, b) == (5, 1)"])
        return [f"s, t = {target}", f"if {guard}:", f"    yield {made}"]

    writer = Writer(rng, move, risky)
    names = ["a", "b", "u", "v"]
    lines = move(writer, names) + writer.block(names, 2)
    where = '@game(where="(a, b) != (2, 3)")' if kind != "split" and kind != "offer" else "@game"
    return _source(where, lines)
