"""`isolab fetch`."""

import argparse
import sys
from pathlib import Path

from isolab import fetching
from isolab.errors import UnavailableError


def add_to(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=_fetch)
    parser.add_argument(
        "--to", type=Path, metavar="FOLDER", help="build a mirror for ISOLAB_MIRROR"
    )
    parser.add_argument("--list", action="store_true", help="show the sizes and download nothing")
    parser.add_argument("--no-models", action="store_true", help="only the corpora")


def _fetch(arguments: argparse.Namespace) -> None:
    wanted, failures = list(fetching.downloads(models=not arguments.no_models)), []
    for download in wanted:
        state = ""
        if not arguments.list:
            try:
                fetching.fetch(download, arguments.to and arguments.to.expanduser())
                state = "ready"
            except UnavailableError as error:
                failures += [] if download.optional else [error]
                state = "skipped (optional)" if download.optional else "FAILED"
        print(f"{_size(download.size):>9}  {download.name:<62}{state}".rstrip(), flush=True)
    print(f"{_size(sum(download.size for download in wanted)):>9}  in all")
    if failures:
        raise UnavailableError(f"{len(failures)} of {len(wanted)} failed. The first: {failures[0]}")
    if arguments.to and not arguments.list:
        print(f"To use this mirror, set ISOLAB_MIRROR to {arguments.to.resolve()}", file=sys.stderr)


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e5 else f"{size / 1e3:.1f} kB"
