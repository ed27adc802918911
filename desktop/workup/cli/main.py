"""Reads the arguments and runs a subcommand."""

import io
import json
import logging
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

import msgspec

import workup
from workup.api.case import notes
from workup.cli.commands import COMMANDS


def parse(arguments: Sequence[str]) -> Namespace:
    """`command` is None when the window is wanted."""
    parser = ArgumentParser(
        prog="workup",
        usage="workup [FILE]\n       workup COMMAND ...",
        description="Sequential diagnosis. With no command, opens the window, on FILE if one is given.",
    )
    parser.add_argument("--version", action="version", version=f"Workup {workup.__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", prog="workup")
    for name, one in COMMANDS.items():
        one.add_options(commands.add_parser(name, help=one.summary, description=one.summary))
    self_test = commands.add_parser("self-test", help="Drive the window through an example.")
    self_test.add_argument("--screenshot", metavar="PNG", help="save a picture of the window")
    for command in commands.choices.values():
        command.add_argument("--json", action="store_true", help="print JSON alone")
        command.allow_abbrev = False  # or every new flag would break somebody's abbreviation
    if len(arguments) == 1 and _names_a_file(arguments[0]):
        return Namespace(command=None, file=arguments[0])
    return parser.parse_args(arguments)


def _names_a_file(argument: str) -> bool:
    """A bare word is a command, so that a mistyped one is reported rather than opened."""
    return not argument.startswith("-") and any(mark in argument for mark in ".:/\\")


def run(options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an old console cannot print every label
    keywords = vars(options).copy()
    command, as_json = COMMANDS[keywords.pop("command")], keywords.pop("json")
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("workup: note: %(message)s"))
    notes.addHandler(handler)
    try:
        result = command.run(**keywords)
        if as_json:
            # The standard library indents in Python, which is five times slower.
            print(msgspec.json.format(json.dumps(result.to_dict(), allow_nan=False)))
        else:
            command.show(result)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has left, as `head` does. Python flushes once more on exit, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    finally:
        notes.removeHandler(handler)
    return 0
