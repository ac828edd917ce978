"""`selftest`: an engine against the affine reference, which shares no code with any engine."""

import json
import random
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial

from cryptography.hazmat.primitives.hashes import SHA256
from kleinian_model.curves import curve_by_name
from kleinian_model.k4 import K4_149

from .. import ec
from ..curve import Curve
from ..engine import Engine
from ..errors import (
    CoordinateOutOfRange,
    InputError,
    PointNotInSubgroup,
    PointNotOnCurve,
)
from .console import DEVICE_FAILED, complain
from .engines import chosen_curve, open_engine, served_curves

# A name, a call, and the result or the exception that it should give.
_Check = tuple[str, Callable[[], object], object]


def selftest(args: Namespace) -> int:
    chosen, status = chosen_curve(args), 0
    with open_engine(args, chosen) as engine:
        for curve in served_curves(engine, chosen):
            results = [
                (name, _outcome(call) == right) for name, call, right in _checks(engine, curve)
            ]
            failed = [name for name, passed in results if not passed]
            if args.json:
                print(json.dumps({"curve": curve.name, "checks": len(results), "failed": failed}))
            else:
                print(f"{curve.name}: {len(results) - len(failed)} of {len(results)} checks passed")
            if failed:
                complain(f"wrong on {curve.name}: {'; '.join(failed)}")
                status = DEVICE_FAILED
    return status


def _outcome(call: Callable[[], object]) -> object:
    try:
        return call()
    except InputError as error:
        return type(error)


def _checks(engine: Engine, curve: Curve) -> Iterator[_Check]:
    model = K4_149 if curve.name == K4_149.name else curve_by_name(curve.name)
    n, g = model.order, model.generator
    k = random.Random(curve.name).randrange(1, n)
    p, kg = model.multiply(3, g), model.multiply(k, g)
    kp = model.multiply(3, kg)
    assert p and kg and kp

    products = {"0": (0, None), "1": (1, p), "n - 1": (n - 1, model.negate(p)), "k": (k, kp)}
    for method in engine.methods(curve):
        mul = partial(engine.mul, curve, method=method.name)
        if method.variable_point:
            for label, (scalar, product) in products.items():
                yield f"{method.name}, {label} times P", partial(mul, scalar, p), product
        if method.variable_point or method.fixed_point:
            yield f"{method.name}, k times G", partial(mul, k), kg
        if method.double:
            call = partial(engine.double_mul, curve, k, g, k, p, method.name)
            yield f"{method.name}, kG + kP", call, model.add(kg, kp)

    yield "P + Q", partial(engine.add, curve, p, kg), model.add(p, kg)
    yield "P + P", partial(engine.add, curve, p, p), model.add(p, p)
    yield "P - P", partial(engine.add, curve, p, model.negate(p)), None
    yield "decompression", partial(engine.decode_point, curve, curve.encode_point(kp, True)), kp

    refusals = {
        "out of range": ((p[0] | 1 << 8 * curve.field_bytes - 1, p[1]), CoordinateOutOfRange),
        "off the curve": ((p[0], p[1] ^ 1), PointNotOnCurve),
        "outside the subgroup": (model.add(p, model.lift(0)), PointNotInSubgroup),
    }
    for label, (point, error) in refusals.items():
        yield f"a point {label}", partial(engine.mul, curve, k, point), error

    if model is K4_149:
        return  # no standard defines protocols on it

    def exchange() -> bytes:
        peer = ec.EllipticCurvePublicKey(curve, p, engine)
        return ec.derive_private_key(k, curve, engine=engine).exchange(ec.ECDH(), peer)

    def sign_and_verify(message: bytes) -> bool:
        key = ec.derive_private_key(k, curve, engine=engine)
        signature = key.sign(b"signed", ec.ECDSA(SHA256(), deterministic_signing=True))
        key.public_key().verify(signature, message, ec.ECDSA(SHA256()))
        return True

    yield "ECDH", exchange, kp[0].to_bytes(curve.field_bytes)
    yield "ECDSA", partial(sign_and_verify, b"signed"), True
    yield "ECDSA on another message", partial(sign_and_verify, b"other"), ec.InvalidSignature
