"""Games whose solutions a person can write, one of each kind of argument."""

from helpers import load

SOURCES = {
    "remainders": """
        @game
        def g(n):
            for k in (1, 2, 6):
                if k <= n: yield n - k""",
    "pairing": """
        @game
        def g(n):
            for k in range(1, min(n, 10) + 1): yield n - k""",
    "powers": """
        @game
        def g(n):
            k = 1
            while k <= n:
                yield n - k
                k *= 4""",
    "flag": """
        @game(where="mine <= 1")
        def g(n, mine):
            for k in (1, 2, 3):
                if k <= n: yield n - k, (n + mine + 1) % 2
            if n == 0 and mine == 1: yield 0, 0""",
    "king": """
        @game(misere=True)
        def g(x, y):
            if x: yield x - 1, y
            if y: yield x, y - 1
            if x and y: yield x - 1, y - 1""",
    "pass": """
        @game(where="passes <= 1")
        def g(x, y, passes):
            for k in range(1, x + 1): yield x - k, y, passes
            for k in range(1, y + 1): yield x, y - k, passes
            if passes == 1 and x + y > 0: yield x, y, 0""",
    "half": """
        @game(where="n >= 1", misere=True)
        def g(n):
            for k in range(1, n // 2 + 1): yield n - k""",
    "mark": """
        @game
        def g(n):
            if n:
                yield n - 1
                yield n // 2""",
    "lengths": """
        @game
        def g(x, y):
            for k in range(x):
                if 2 * k <= x: yield k, y
            for k in range(y):
                if 2 * k <= y: yield x, k""",
    "nim": """
        @game
        def g(left, right, end):
            for k in range(left): yield k, right, end
            for k in range(right): yield left, k, end
            for k in range(end): yield left, right, k""",
    "offer": """
        @game(where="n >= 1 and m >= 1")
        def g(n, m):
            for k in range(1, n): yield offer((k, m), (n - k, m))
            for k in range(1, m): yield offer((n, k), (n, m - k))""",
    "split": """
        @game(where="n >= 1 and m >= 1")
        def g(n, m):
            for k in range(1, n): yield split((k, m), (n - k, m))
            for k in range(1, m): yield split((n, k), (n, m - k))""",
}
_verdicts = {}


def proved(name):
    from grundy import prove

    if name not in _verdicts:
        game = load(SOURCES[name])
        _verdicts[name] = game, prove(game)
    return _verdicts[name]


def argument_of(verdict):
    return verdict._asked.content[1].argument


AWKWARD = r"""_ % & < \ # $ ^ ~ { } [x](y) *a* | <script>alert(1)</script> \end{document} é ≤ Ж"""
AWKWARD_RULES = f'''
@game(describe=lambda a, b: r"""Go {AWKWARD}""")
def a_b_(left_pile, число):
    r"""{AWKWARD}"""
    for k in range(left_pile): yield k, число
    for k in range(число): yield left_pile, k
'''
