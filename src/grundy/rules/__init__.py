"""Plain integer rules, read from their source into a small typed form."""

from grundy.rules.interpreter import FormError, interpret
from grundy.rules.read import read_expression, read_game, read_rules
from grundy.rules.shape import Shape, flatten, integers, shape_of, size_of, unflatten

__all__ = [
    "FormError",
    "Shape",
    "flatten",
    "integers",
    "interpret",
    "read_expression",
    "read_game",
    "read_rules",
    "shape_of",
    "size_of",
    "unflatten",
]
