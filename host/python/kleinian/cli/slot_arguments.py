"""The grammar of `kleinian slot`."""

import re
from argparse import ArgumentParser, ArgumentTypeError

from ..slots import LONG_TERM, USES
from .zigbee_arguments import Group


def add_commands(
    parser: ArgumentParser, key: Group, public_output: Group, json: Group, engine: Group
) -> None:
    """The groups are those that the other commands have too."""
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    filling = [_slot, _new_key, public_output]
    table: list[tuple[str, str, list[Group]]] = [
        ("list", "Print what each slot holds.", [json, _curve]),
        ("generate", "Have the core make a key; write its public half.", [*filling, _seed, _curve]),
        ("load", "Send a private key to the core; write its public half.", [*filling, key]),
        ("erase", "Destroy a slot's key.", [_slot, _curve]),
        ("lock", "Keep a key from being replaced or erased until a reset.", [_slot, _curve]),
    ]
    for name, summary, groups in table:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=f"slots:{name}_slots" if name == "list" else f"slots:{name}")
        command.set_defaults(command=f"slot {name}")
        for add_group in [*groups, engine]:
            add_group(command)


def _number(text: str) -> int:
    if not (match := re.fullmatch(r"(?:slot:)?([0-9]{1,9})", text)):
        raise ArgumentTypeError("must be a number, from 0")
    return int(match[1])


def _slot(parser: ArgumentParser) -> None:
    parser.add_argument("slot", type=_number, metavar="SLOT", help="its number, from 0")


def _curve(parser: ArgumentParser) -> None:
    parser.add_argument("--curve", help="default: K-163 on sim, a device's own")


def _new_key(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--use",
        action="append",
        choices=USES,
        help=f"what the key is for; may be repeated; default: {', '.join(LONG_TERM)}",
    )
    parser.add_argument("--lock", action="store_true", help="lock the new key until a reset")
    parser.add_argument("--replace", action="store_true", help="destroy a key that is there")


def _seed(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host-seed",
        action="store_true",
        help="let a core without entropy take the host's; whoever sees it can compute the key",
    )
