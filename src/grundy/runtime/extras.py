"""The optional dependencies."""

from importlib.util import find_spec

from grundy.errors import InputError


def require_extra(extra: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise InputError(
            f'This needs {missing[0]}. In a clone of grundy, run: pip install ".[{extra}]"'
        )
