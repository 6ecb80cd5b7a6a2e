"""The `isolab` command. Each subcommand has a module, whose `add_to` declares its options."""

from isolab.cli.running import main

__all__ = ["main"]
