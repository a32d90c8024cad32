"""The dearest entries of a search's tables, as a checkpoint. docs/search.md has the format."""

import json
import zlib
from typing import Any, BinaryIO

from grundy.engines.search.pruned import Transpositions
from grundy.errors import InputError
from grundy.runtime.checkpoint import Place, Sealed
from grundy.words import show

MOST_SAVED = 200_000
"""Of each table."""
_MOST_BYTES = 1 << 30
Words = dict[str, list[Any]]
"""The keys and entries of each kernel's table, by its name."""


def to_json(key: Any) -> Any:
    if isinstance(key, tuple):
        return [*map(to_json, key)]
    if isinstance(key, frozenset):
        return {"set": sorted(map(to_json, key), key=json.dumps)}
    if type(key) is int and key.bit_length() > 63:
        return {"hex": hex(key)}
    if key is None or type(key) in (int, str, bool):
        return key
    raise TypeError


def _from_json(data: Any) -> Any:
    if isinstance(data, list):
        return tuple(map(_from_json, data))
    if isinstance(data, dict):
        return frozenset(map(_from_json, data["set"])) if "set" in data else int(data["hex"], 16)
    return data


def require_plain(key: Any) -> None:
    try:
        to_json(key)
    except TypeError:
        raise InputError(
            "A checkpoint holds positions made of whole numbers, text, tuples and frozensets; "
            f"not {show(key, 60)}."
        ) from None


class SearchCheckpoint(Sealed):
    def __init__(self, path: Place, game: str, identity: Any) -> None:
        super().__init__(path, game, {"search": identity})
        self._held = "nothing"

    def load(self, table: Transpositions) -> Words:
        packed = b""

        def body(file: BinaryIO, _: object, length: int, seal: Any) -> None:
            nonlocal packed
            seal.update(packed := file.read(max(length, 0)))

        self.read(body)
        if not packed:
            return {}
        try:
            data = json.loads(zlib.decompressobj().decompress(packed, _MOST_BYTES))
            for key, known, work in data["positions"]:
                table.entries[_from_json(key)] = int(_from_json(known)), int(work)
            words: Words = {name: [*entries] for name, entries in data["words"].items()}
            if not all(0 <= k < 2**64 and 0 <= e < 2**32 for w in words.values() for k, e in w):
                raise ValueError
        except (zlib.error, ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise self.refusal("is damaged") from None
        self._held = "an earlier part of the search"
        return words

    def save(self, table: Transpositions, words: Words) -> None:
        positions = []
        for key, (known, work) in table.dearest(MOST_SAVED):
            try:
                positions.append((to_json(key), to_json(known), work))
            except TypeError:  # It is only searched again.
                continue
        text = json.dumps({"positions": positions, "words": words}, separators=(",", ":"))
        if self.write({}, [zlib.compress(text.encode(), 1)], self._held):
            self._held = "an earlier part of the search"
