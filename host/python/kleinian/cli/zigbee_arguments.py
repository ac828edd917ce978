"""The grammar of `kleinian zigbee`."""

from argparse import ArgumentParser
from collections.abc import Callable
from typing import TypeAlias

Group: TypeAlias = Callable[[ArgumentParser], None]


def add_commands(
    parser: ArgumentParser, key: Group, public_output: Group, json: Group, engine: Group
) -> None:
    """The groups are those that the other commands have too."""
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    table: list[tuple[str, str, list[Group]]] = [
        ("show", "Print what a certificate says.", [_certificate, json]),
        ("pubkey", "Write a certificate's public key.", [_certificate, _ca, public_output, engine]),
        ("check", "Check a private key against its certificate.", [_certificate, _ca, key, engine]),
        ("issue", "Issue a test certificate; --key is the authority's.", [key, _issue, engine]),
        (
            "trace",
            "Recompute one side of a key establishment, step by step.",
            [_certificate, _ca, key, _trace, json, engine],
        ),
    ]
    for name, summary, groups in table:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=f"zigbee:{name}", command=f"zigbee {name}", little_endian=False)
        for add_group in groups:
            add_group(command)


def _certificate(parser: ArgumentParser) -> None:
    parser.add_argument("certificate", metavar="CERTIFICATE_FILE", help="in hex or as raw bytes")


def _ca(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--ca", required=True, metavar="FILE", help="the authority's public key: hex, raw or PEM"
    )


def _issue(parser: ArgumentParser) -> None:
    parser.add_argument("--subject", required=True, metavar="HEX", help="the device's IEEE address")
    parser.add_argument("--issuer", required=True, metavar="HEX", help="the authority's, 8 bytes")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    parser.add_argument("--format", choices=("hex", "raw"), default="hex", help="default: hex")
    parser.add_argument(
        "--key-output", required=True, metavar="FILE", help="for the new private key, in PEM"
    )
    parser.add_argument("--force", action="store_true", help="replace files that exist")
    first = parser.add_argument_group("suite 1, with an authority on K-163")
    first.add_argument("--attributes", metavar="HEX", help="10 bytes; default: 0109 and zeros")
    second = parser.add_argument_group("suite 2, with an authority on K-283")
    second.add_argument("--serial", metavar="HEX", help="8 bytes; default: zeros")
    second.add_argument("--valid-from", type=int, metavar="UNIX_TIME", help="default: 0")
    second.add_argument("--valid-for", type=int, metavar="SECONDS", help="default: for ever")
    second.add_argument("--usage", choices=("key-agreement", "signature"), help="default: both")


def _trace(parser: ArgumentParser) -> None:
    parser.add_argument("--role", required=True, choices=("initiator", "responder"))
    parser.add_argument(
        "--ephemeral-key", required=True, metavar="FILE", help="this side's, in the format of --key"
    )
    parser.add_argument("--peer", required=True, metavar="FILE", help="the peer's certificate")
    parser.add_argument("--peer-data", required=True, metavar="HEX", help="its ephemeral data")
    parser.add_argument("--peer-mac", metavar="HEX", help="the MAC that it sent, to be checked")
    parser.add_argument(
        "--show-secrets", action="store_true", help="print Z, MacKey and the link key too"
    )
