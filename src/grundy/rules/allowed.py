"""What rules may name when they are interpreted. None of it can reach a file or a Python frame."""

import builtins
import collections
import itertools
import math
from types import ModuleType
from typing import Any

from grundy.model import options
from grundy.model.decorator import game
from grundy.nimbers import mex, nim_sum


def _members(module: ModuleType, names: str) -> dict[str, Any]:
    return {name: getattr(module, name) for name in names.split()}


BUILT_IN = _members(
    builtins,
    """abs all any bin bool chr dict divmod enumerate filter frozenset int iter len list map max min
    next ord pow range reversed set sorted str sum tuple zip ValueError""",
)
MODULES = {
    "grundy": _members(options, "again gain offer split DRAW LOSE WIN")
    | {"game": game, "mex": mex, "nim_sum": nim_sum},
    "math": _members(math, "comb factorial gcd isqrt lcm prod"),
    "itertools": _members(
        itertools,
        """accumulate chain combinations combinations_with_replacement count groupby pairwise
        permutations product""",
    ),
    "collections": _members(collections, "Counter"),
}
_METHODS = frozenset(
    """add append bit_count bit_length clear copy count difference discard endswith extend find get
    index insert intersection isalpha isdigit isdisjoint islower issubset issuperset isupper items
    join keys lower lstrip most_common partition pop remove removeprefix removesuffix replace
    reverse rfind rindex rpartition rsplit rstrip setdefault sort split startswith strip swapcase
    union update upper values zfill""".split()  # noqa: SIM905
)
ATTRIBUTES = _METHODS.union(*MODULES.values())
_OWNERS = (bool, int, str, tuple, list, set, frozenset, dict, collections.Counter, range)


def attribute(owner: object, name: str) -> Any:
    if isinstance(owner, ModuleType) and name in MODULES[owner.__name__]:
        return MODULES[owner.__name__][name]
    if type(owner) in _OWNERS and name in _METHODS:
        return getattr(owner, name)
    raise AttributeError(f"{type(owner).__name__} has no {name}")
