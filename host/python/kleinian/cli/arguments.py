"""The grammar of the command line."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from kleinian_model.profiles import PROFILES

from . import slot_arguments, zigbee_arguments
from .console import UsageError

_KEY_FORMATS = ("pem", "der", "raw", "hex")
_CURVE_HELP = "by SEC 2 or NIST name, such as sect163k1 or K-163"


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation would stop working when a later option shares its first letters.
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version  # slow to import

        print(f"kleinian {version('kleinian')}")
        parser.exit()


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    args, extra = make_parser().parse_known_args(argv)
    if extra:
        # Only an option's name is safe to repeat: a stray value may be a secret.
        names = [match[0] for word in extra if (match := re.match(r"--[a-z-]+", word))]
        problem = f"unknown option {names[0]}" if names else "too many arguments"
        raise UsageError(f"{problem}; see `kleinian {args.command} --help`")
    return args


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="kleinian",
        description="Scalar multiplication, ECDH and ECDSA on binary elliptic curves.",
        epilog="Exit status: 0 done; 1 input refused, or a signature is wrong; 2 usage; "
        "3 the device failed.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, run, summary, groups in _COMMANDS:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=run)
        for add_group in groups:
            add_group(command)
    return parser


def _positive(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) == 0:
        raise argparse.ArgumentTypeError("must be a whole number above 0")
    return int(text)


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("must be NAME=VALUE")
    return name.replace("-", "_"), value


def _curve(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--curve", required=True, help=_CURVE_HELP)


def _any_curve(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--curve", help="default: all in software, K-163 on sim, a device's own")


def _json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each result")


def _settings(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--set",
        action="append",
        type=_setting,
        default=[],
        metavar="NAME=VALUE",
        help="override a parameter of the profile; may be repeated",
    )


def _engine(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("engine")
    group.add_argument(
        "--device", default="soft", help="soft (default), sim, serial:PORT[@BAUD] or uio:PATH"
    )
    group.add_argument("--backend", help="with soft: one that `kleinian info` lists")
    group.add_argument("--profile", choices=PROFILES, help="with sim; default: fast")
    _settings(group)


def _scalars(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scalar", nargs="?", metavar="SCALAR", help="in hex")
    parser.add_argument(
        "--batch", metavar="FILE", help="a scalar and an optional point on each line; - for stdin"
    )


def _mul(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method",
        default="secret",
        help="secret (default; constant time), public (fastest), or one by name",
    )
    parser.add_argument("--point", metavar="HEX", help="in SEC 1; default: the generator")
    parser.add_argument("--tau", metavar="R0,R1", help="the scalar R0 + R1 * tau, in signed hex")
    parser.add_argument("--compressed", action="store_true", help="print compressed points")
    parser.add_argument(
        "--queue",
        type=_positive,
        metavar="N",
        help="requests in a device at once; default: as many as fit, but 1 with --json",
    )
    parser.add_argument(
        "--threads", type=_positive, metavar="N", help="for a batch in software; default: 1"
    )


def _expand(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--recoder", default="window", help="tnaf, greedy, block, window (default) or three-base"
    )
    parser.add_argument("--width", type=int, metavar="W", help="of the window or the block")
    parser.add_argument("--max-b", type=int, metavar="B", help="the largest power of tau - mu")
    parser.add_argument("--grid", action="store_true", help="draw the terms by a and b")


def _key(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--key", required=True, metavar="FILE", help="or slot:N, for a key that stays in a core"
    )
    parser.add_argument("--key-format", choices=_KEY_FORMATS, help="default: PEM or DER")
    parser.add_argument("--curve", help=f"needed for a raw or hex key; {_CURVE_HELP}")
    parser.add_argument("--passphrase-file", metavar="FILE", help="its first line opens the key")
    parser.add_argument(
        "--reduce-key", action="store_true", help="take a private key at or above n modulo n"
    )


def _little_endian(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--little-endian", action="store_true", help="for every raw or hex number")


def _pad(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--pad", type=_positive, metavar="BYTES", help="write raw and hex numbers at this width"
    )


def _output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    parser.add_argument("--force", action="store_true", help="replace FILE whatever it holds")


def _key_output(parser: argparse.ArgumentParser) -> None:
    _output(parser)
    parser.add_argument("--format", choices=_KEY_FORMATS, default="pem", help="default: pem")
    _little_endian(parser)
    _pad(parser)


def _private_output(parser: argparse.ArgumentParser) -> None:
    _key_output(parser)
    parser.add_argument("--sec1", action="store_true", help="write SEC 1 in place of PKCS#8")
    parser.add_argument(
        "--new-passphrase-file", metavar="FILE", help="encrypt the key with this file's first line"
    )


def _public_output(parser: argparse.ArgumentParser) -> None:
    _key_output(parser)
    parser.add_argument("--compressed", action="store_true", help="write a compressed point")
    parser.add_argument("--bare", action="store_true", help="write x and y without SEC 1's 04")


def _ecdh(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--peer", required=True, metavar="FILE", help="a key or a certificate")
    parser.add_argument("--peer-format", choices=_KEY_FORMATS, help="default: as --key-format")
    parser.add_argument("--cofactor", action="store_true", help="multiply by the cofactor too")
    parser.add_argument("--whole-point", action="store_true", help="print x and then y")
    _little_endian(parser)
    _pad(parser)


def _message(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("message", metavar="MESSAGE_FILE", help="- for standard input")
    parser.add_argument("--hash", help="default: sha256")
    parser.add_argument("--prehashed", action="store_true", help="the file is already a digest")
    parser.add_argument(
        "--signature-format",
        choices=("der", "raw", "hex"),
        default="der",
        help="default: der, also as hex or base64; raw and hex are r and then s",
    )
    _little_endian(parser)


def _sign(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--randomized", action="store_true", help="mix fresh randomness into RFC 6979's nonce"
    )


def _verify(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--signature", required=True, metavar="FILE")


def _export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("directory", metavar="DIR", help="a new or empty folder")
    parser.add_argument("--profile", required=True, choices=PROFILES)
    parser.add_argument(
        "--bus", choices=("axi", "apb", "wishbone", "uart"), default="axi", help="default: axi"
    )
    parser.add_argument("--verilog", action="store_true", help="write Verilog-2005")
    parser.add_argument("--single-clock", action="store_true", help="the converter runs on clk_i")
    parser.add_argument(
        "--clocks-per-bit", type=_positive, metavar="N", help="of --bus uart; default: 8"
    )
    parser.add_argument("--prefix", default="kln", metavar="NAME", help="begins every name")
    parser.add_argument("--force", action="store_true", help="write into DIR though it has files")
    _settings(parser)


def _bench(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--method", action="append", help="on a device; default: all of them")
    parser.add_argument("--count", type=_positive, help="scalars, on a device; default: 1000")
    parser.add_argument("--seed", type=int, help="on a device; default: 1")
    parser.add_argument("--quick", action="store_true", help="a short, rough run")


def _zigbee(parser: argparse.ArgumentParser) -> None:
    zigbee_arguments.add_commands(parser, _key, _public_output, _json, _engine)


def _slot(parser: argparse.ArgumentParser) -> None:
    slot_arguments.add_commands(parser, _key, _public_output, _json, _engine)


def _serve(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("port", metavar="PORT", help="a new name, for --device serial:PORT")
    parser.add_argument("--profile", choices=PROFILES, default="fast", help="default: fast")
    _settings(parser)


_COMMANDS = [
    ("mul", "multiply:mul", "Multiply a point.", [_curve, _scalars, _mul, _json, _engine]),
    (
        "expand",
        "expand:expand",
        "Rewrite a scalar as terms sign * tau^a * (tau - mu)^b.",
        [_curve, _scalars, _expand, _json],
    ),
    ("keygen", "protocols:keygen", "Make a private key.", [_curve, _private_output]),
    ("convert", "protocols:convert", "Rewrite a private key.", [_key, _private_output]),
    ("pubkey", "protocols:pubkey", "Write a key's public half.", [_key, _public_output, _engine]),
    ("ecdh", "protocols:ecdh", "Print a shared secret in hex.", [_key, _ecdh, _engine]),
    ("sign", "protocols:sign", "Sign a file.", [_key, _message, _sign, _output, _pad, _engine]),
    ("verify", "protocols:verify", "Check a signature.", [_key, _verify, _message, _engine]),
    ("zigbee", "", "Work with Zigbee Smart Energy certificates and exchanges.", [_zigbee]),
    ("slot", "", "Manage the keys that stay in a core.", [_slot]),
    ("serve", "serve:serve", "Run a simulated board until it is stopped.", [_curve, _serve]),
    ("export", "tools:export", "Write a core's sources for another design.", [_curve, _export]),
    ("setup", "tools:setup", "Fetch the simulator.", []),
    ("info", "engines:info", "Describe an engine.", [_any_curve, _json, _engine]),
    ("selftest", "selftest:selftest", "Check an engine.", [_any_curve, _json, _engine]),
    ("bench", "bench:bench", "Measure an engine.", [_any_curve, _bench, _json, _engine]),
]
