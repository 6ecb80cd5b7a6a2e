"""Run a command. Results go to stdout; progress, warnings and errors go to stderr."""

import argparse
import re
import sys
import warnings
from collections.abc import Sequence

import isolab
from isolab.cli import fetch, homework, score


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    told: set[str] = set()

    def tell(message: object, *_: object) -> None:
        if str(message) not in told:
            told.add(str(message))
            print(f"warning: {_with_flags(message)}", file=sys.stderr)

    with warnings.catch_warnings():
        warnings.simplefilter("always", isolab.IsolabWarning)
        warnings.showwarning = tell  # type: ignore[assignment]
        try:
            arguments.run(arguments)
        except BrokenPipeError:
            return 0
        except (ValueError, OSError, MemoryError) as error:
            print(f"error: {_with_flags(error) or 'Memory ran out.'}", file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            return 130
    return 0


def _with_flags(message: object) -> str:
    """The library's advice names Python arguments; in a terminal they are flags."""
    text = str(message).replace('special_tokens="hide"', "--special-tokens hide")
    return re.sub(r"(?<= )(column|encoding|window)=(?!\w)", r"--\1", text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="isolab", description="Measure the geometry of embeddings."
    )
    parser.add_argument("--version", action="version", version=isolab.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    for name, command, purpose in [
        ("score", score, "score a model on a file of text, or a file of vectors"),
        ("fetch", fetch, "download everything that the course needs"),
        ("homework", homework, "build and grade the assignments"),
    ]:
        command.add_to(commands.add_parser(name, help=purpose))
    return parser
