"""Every error that grundy raises on purpose."""


class GrundyError(Exception):
    """The base of all of grundy's errors."""


class InputError(GrundyError):
    """A position, range, expression or option makes no sense, or is past a size limit."""


class RulesError(GrundyError):
    """A game's rules raised an exception, or broke a promise made in `@game`."""


class CycleError(RulesError):
    """Play can return to a position, so it need not end."""


class UnsettledError(GrundyError):
    """The question is a fair one, but it was not answered."""


class PatternError(UnsettledError):
    """A pattern fits all that was computed, but no proof of it was found."""


class TimeLimitError(UnsettledError):
    """The time limit ran out."""


class MemoryLimitError(UnsettledError):
    """The answer needs more memory than the limit allows."""


class UndecidedError(UnsettledError):
    """The provers gave no answer, which shows nothing."""


class BeyondError(UndecidedError):
    """Something lies outside what the provers can read. The message says what."""


class NotPlainError(Exception):
    """Code is outside the subset that has a typed form. The message names the line."""


class EndlessError(RulesError, UnsettledError):
    """A loop of the rules, or a line of play, never ends. No limit would be long enough."""
