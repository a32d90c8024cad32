"""Scripts for shells. They hold all their words, so that a press of Tab starts no Python."""

from collections.abc import Iterator

from grundy.cli.arguments import GRAMMAR, option_of
from grundy.errors import InputError
from grundy.notation.catalogue import CATALOGUE
from grundy.words import cut, series

_FIRST_WORDS = {"survey": "period prove quotient", "completion": "bash zsh fish"}


def _words(command: str) -> tuple[str, str]:
    """What may come first after it, and what later. Files may come anywhere."""
    games = " ".join(CATALOGUE) if "GAME" in GRAMMAR[command][1] else ""
    several = "+" in GRAMMAR[command][1] or command == "survey"
    return _FIRST_WORDS.get(command, games), games * several


def _options(command: str) -> list[str]:
    return GRAMMAR[command][3].split()


def _cases() -> Iterator[str]:
    for command in GRAMMAR:
        first, later = _words(command)
        options = " ".join([*_options(command), "--help"])
        yield f'        {command}) first="{first}" later="{later}" options="{options}" ;;'


def _bash() -> Iterator[str]:
    yield from ("_grundy() {", "    local word=${COMP_WORDS[COMP_CWORD]} first later options")
    yield from ("    case ${COMP_WORDS[1]} in", *_cases(), "    esac")
    yield f"""\
    if ((COMP_CWORD == 1)); then later="{" ".join(GRAMMAR)} --help --version"
    elif [[ $word == -* ]]; then later=$options
    elif ((COMP_CWORD == 2)); then later=$first
    elif [[ ${{COMP_WORDS[COMP_CWORD - 1]}} == -* ]]; then later=
    fi
    COMPREPLY=($(compgen -W "$later" -- "$word"))
    if ((COMP_CWORD > 1 && ${{#COMPREPLY[@]}})) && [[ $word != -* ]]; then
        local IFS=$'\\n'
        COMPREPLY+=($(compgen -f -X '!*.py' -- "$word"))
    fi
}}
complete -o default -o filenames -F _grundy grundy"""


def _zsh() -> Iterator[str]:
    yield from ("#compdef grundy", "_grundy() {", "    local first later options_")
    cases = (line.replace(" options=", " options_=") for line in _cases())  # zsh has its own.
    yield from ("    case $words[2] in", *cases, "    esac")
    yield f"""\
    if ((CURRENT == 2)); then compadd -- {" ".join(GRAMMAR)} --help --version
    elif [[ $PREFIX == -* ]]; then compadd -- ${{=options_}}
    elif ((CURRENT == 3)); then compadd -- ${{=first}}; _files
    else [[ $words[CURRENT-1] == -* ]] || compadd -- ${{=later}}; _files
    fi
}}
(($+functions[compdef])) || {{ autoload -Uz compinit && compinit; }}
compdef _grundy grundy"""


def _fish() -> Iterator[str]:
    def quoted(text: str) -> str:
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"

    yield "complete -c grundy -n __fish_use_subcommand -l version -l help"
    for command, (purpose, *_) in GRAMMAR.items():
        yield f"complete -c grundy -f -n __fish_use_subcommand -a {command} -d {quoted(purpose)}"
        start = f"complete -c grundy -n 'contains -- {command} (commandline -opc)[2]'"
        if words := " ".join(dict.fromkeys(" ".join(_words(command)).split())):
            yield f"{start} -a {quoted(words)}"
        for option in _options(command):
            flag = option_of(command, option)
            yield f"{start} -l {option[2:]}{' -r' * ('type' in flag)} -d {quoted(flag['help'])}"


def script(shell: str) -> str:
    shells = {"bash": _bash, "zsh": _zsh, "fish": _fish}
    if shell not in shells:
        raise InputError(f"There is completion for {series(shells)}, not for {cut(shell, 40)}.")
    return "".join(f"{line}\n" for line in shells[shell]())
