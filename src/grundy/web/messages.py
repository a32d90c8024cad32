"""grundy's sentences as the page says them, with its own controls in place of the options."""

import re

_CONTROLS = {
    "Ask without --values": "Untick “for the nim-value”, and ask",
    "--piles K fixes it": "Untick “any number of piles” to fix it",
    "--misere or --normal (in Python, misere=True or False)": "tick or untick Misère",
    "--time-limit allows": "grundy serve --time-limit allows",
    "--first says": "“To move” says",
}
_WITH_AN_OPTION = re.compile(
    r"(?:^|(?<=[.:] ))(?=\S)(?:(?![.:] ).)*?(?<!serve )(?<![\w'(-])--[a-z]{3}.*?(?:\. |$)", re.M
)


def for_the_page(text: str) -> str:
    """Advice that only the command line can follow is left out."""
    for option, control in _CONTROLS.items():
        text = text.replace(option, control)
    return _WITH_AN_OPTION.sub("", text).rstrip() if "--" in text else text
