"""Computes kP on the simulated core by each of its methods, and compares with the C library."""

import argparse
import secrets
import sys

import kleinian


def demonstrate(curve: kleinian.Curve, profile: str) -> bool:
    library = kleinian.software()
    k = 1 + secrets.randbelow(curve.order - 1)
    point = library.mul(curve, 1 + secrets.randbelow(curve.order - 1))
    expected = library.mul(curve, k, point)
    agreed = True
    with kleinian.simulator(curve, profile) as core:
        print(f"{curve.nist_name or curve.name} on the simulated {profile} core\n")
        print(f"k  = {k:0{2 * curve.field_bytes}x}")
        print(f"P  = {curve.encode_point(point).hex()}")
        print(f"kP = {curve.encode_point(expected).hex()}\n")
        print(
            "method     constant time  engine cycles  latency cycles  against the software library"
        )
        for method in core.methods(curve):
            if not method.variable_point:
                continue
            (product,) = core.mul_many(curve, [(k, point)], method.name)
            if isinstance(product, kleinian.InputError):
                raise product
            assert product.timing
            agreed &= product.point == expected
            print(
                f"{method.name:11}{'yes' if method.constant_time else 'no':13}"
                f"{product.timing.engine_cycles:15,}{product.timing.latency_cycles:16,}  "
                f"{'agrees' if product.point == expected else 'DIFFERS'}"
            )
    print(f"\nNext: .venv/bin/kleinian mul --curve {curve.name} --device sim --method public 1234")
    return agreed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("curve")
    parser.add_argument("profile")
    args = parser.parse_args()
    try:
        if not demonstrate(kleinian.Curve(args.curve), args.profile):
            sys.exit("kleinian: the core and the software library differ")
    except kleinian.Error as error:
        sys.exit(f"kleinian: {error}")


if __name__ == "__main__":
    main()
