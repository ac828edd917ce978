"""Runs `openssl speed` with and without the provider, and prints a Markdown table."""

import argparse
import os
import subprocess

CURVES = [f"{kind}{m}" for kind in "kb" for m in (163, 233, 283, 409, 571)]

# Bluhm and Gueron, tables 10 and 11: their patch over OpenSSL 1.0.1e on Haswell, for ECDH,
# signing and verification.
PAPER = {
    "k163": (10.18, 5.70, 8.39),
    "k233": (7.70, 7.06, 6.43),
    "k283": (9.81, 7.66, 8.12),
    "k409": (6.66, 8.34, 5.77),
    "k571": (7.77, 9.49, 6.88),
    "b163": (9.52, 5.41, 8.18),
    "b233": (7.22, 6.55, 6.00),
    "b283": (9.22, 7.10, 7.70),
    "b409": (6.24, 7.60, 5.54),
    "b571": (7.45, 8.52, 6.60),
}


def rates(openssl: str, curve: str, options: list[str]) -> list[float]:
    """ECDH, signatures and verifications for each second of CPU time."""
    command = [openssl, "speed", *options, "-mr", "-seconds", "1", f"ecdh{curve}", f"ecdsa{curve}"]
    environment = os.environ | {"OPENSSL_CONF": os.devnull}
    result = subprocess.run(command, capture_output=True, text=True, env=environment)
    rows = {line[:3]: line.split(":") for line in result.stdout.splitlines()}
    if result.returncode or not {"+F4", "+F5"} <= rows.keys():
        raise SystemExit(f"openssl speed failed on {curve}:\n{result.stderr}")
    return [float(rows["+F5"][3]), float(rows["+F4"][3]), float(rows["+F4"][4])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", help="the folder that holds kleinian.so")
    parser.add_argument("--openssl", default="openssl")
    parser.add_argument("--curve", action="append", choices=CURVES)
    arguments = parser.parse_args()
    options = ["-provider-path", arguments.modules, "-provider", "kleinian"]
    options += ["-provider", "default", "-propquery", "?provider=kleinian"]

    subprocess.run([arguments.openssl, "version"], check=True)
    print("| curve | ECDH/s | gain | paper | sign/s | gain | paper | verify/s | gain | paper |")
    print("|---" + "|--:" * 9 + "|")
    for curve in arguments.curve or CURVES:
        before, after = (rates(arguments.openssl, curve, extra) for extra in ([], options))
        cells = [
            f"{new:,.0f} | {new / old:.1f} | {paper:.1f}"
            for old, new, paper in zip(before, after, PAPER[curve], strict=True)
        ]
        print(f"| {curve[0].upper()}-{curve[1:]} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
