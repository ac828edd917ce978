"""Opens the engine that the command line names, and `info`, which describes it."""

import json
from argparse import Namespace
from dataclasses import asdict

from ..curve import Curve, curves
from ..device import Device, core_build, open_device, simulator
from ..engine import Engine, backends, software
from .console import UsageError, print_table

_DEFAULT_CURVE = "K-163"


def open_engine(args: Namespace, curve: Curve | None) -> Engine:
    kind, _, place = args.device.partition(":")
    if args.device not in ("soft", "sim") and not (kind in ("serial", "uio") and place):
        raise UsageError("--device must be soft, sim, serial:PORT or uio:PATH")
    if args.backend and kind != "soft":
        raise UsageError("--backend goes with --device soft")
    if (args.profile or args.set) and kind != "sim":
        raise UsageError("--profile and --set go with --device sim")
    if kind == "soft":
        return software(args.backend)
    if kind == "sim":
        return simulator(curve or _DEFAULT_CURVE, args.profile or "fast", dict(args.set))
    device = open_device(args.device)
    device._require_curve(curve or device.curve)
    return device


def has_slots(args: Namespace) -> bool:
    """Whether the command's engine has key slots. It builds no simulated core to find out."""
    if getattr(args, "device", "soft") in ("soft", "sim"):
        return "keys" in dict(getattr(args, "set", ()))
    with open_engine(args, None) as engine:
        return isinstance(engine, Device) and bool(engine.slots())


def chosen_curve(args: Namespace) -> Curve | None:
    return None if args.curve is None else Curve(args.curve)


def served_curves(engine: Engine, curve: Curve | None) -> list[Curve]:
    if isinstance(engine, Device):
        return [engine.curve]
    return [curve] if curve else curves()


def info(args: Namespace) -> None:
    curve = chosen_curve(args)
    with open_engine(args, curve) as engine:
        facts = _facts(args, engine)
        methods = {served.name: engine.methods(served) for served in served_curves(engine, curve)}
    if args.json:
        listed = {name: [method._asdict() for method in found] for name, found in methods.items()}
        print(json.dumps({**facts, "methods": listed}))
        return
    rows = [[name.replace("_", " "), _in_words(value)] for name, value in facts.items()]
    for name, found in methods.items():
        marked = [method.name + "*" * method.constant_time for method in found]
        rows.append([f"methods for {name}", ", ".join(marked)])
    print_table(rows)
    print("* constant time")


def _facts(args: Namespace, engine: Engine) -> dict[str, object]:
    if not isinstance(engine, Device):
        return {"device": "soft", "backend": engine.name, "backends": backends()}
    facts: dict[str, object] = {
        "device": args.device,
        "curve": engine.curve.name,
        "profile": engine.profile,
        "version": "{}.{}".format(*engine.version),
        "queue_depth": engine.queue_depth,
        "commands": engine.commands,
    }
    if slots := engine.slots():
        facts |= {"key_slots": len(slots), "entropy": engine.has_entropy()}
    if args.device == "sim":
        build = core_build(engine.curve.name, engine.profile, dict(args.set))
        facts["parameters"] = asdict(build.parameters)
    return facts


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={setting}" for name, setting in value.items())
    return ", ".join(value) if isinstance(value, list) else str(value)
