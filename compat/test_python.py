"""Python programs that were written for a release."""

import doctest
import inspect
import pkgutil
import re
from inspect import Parameter

MODULES = ["kleinian", "kleinian.ec", "kleinian.serialization"]
# What the manual uses from modules that have no `__all__`.
OTHER_NAMES = [
    "kleinian.signatures.signature_from_raw",
    "kleinian.signatures.signature_to_raw",
    "kleinian.signatures.encode_dss_signature",
    "kleinian.signatures.decode_dss_signature",
    "kleinian_model.curves.curve_by_name",
    "kleinian_model.tau.Kleinian",
]
# What these inherit is listed too, since either may come to override it.
ENGINES = {"Device", "Software"}
# Callers get these from the package, and do not construct them.
RETURNED = {"kleinian.Engine", "kleinian.Software"}


def public_names():
    for module in MODULES:
        for name in pkgutil.resolve_name(module).__all__:
            yield f"{module}.{name}"
            value = pkgutil.resolve_name(f"{module}.{name}")
            if inspect.isclass(value) and value.__module__.startswith("kleinian"):
                keys = dir(value) if name in ENGINES else vars(value)
                yield from (f"{module}.{name}.{key}" for key in keys if key[0] != "_")
    yield from OTHER_NAMES


def describe(name):
    """`name(parameters)`, `name < ancestors` for an exception, or else the bare name."""
    value = pkgutil.resolve_name(name)
    if not callable(value) or not value.__module__.startswith("kleinian") or name in RETURNED:
        return name
    if inspect.isclass(value) and issubclass(value, Exception):
        return f"{name} < {' '.join(base.__name__ for base in value.__mro__[1:-2])}"
    parameters = inspect.signature(value).parameters.values()
    bare = [parameter.replace(annotation=Parameter.empty) for parameter in parameters]
    return f"{name}{inspect.Signature(bare)}"


def takes_every_call(new, old):
    """Whether a function with the parameters `new` takes the calls that one with `old` took."""
    for place, (name, was) in enumerate(old.items()):
        if name not in new or was.default not in (Parameter.empty, new[name].default):
            return False
        if was.kind != Parameter.KEYWORD_ONLY and list(new).index(name) != place:
            return False
        if new[name].kind not in (was.kind, Parameter.POSITIONAL_OR_KEYWORD):
            return False
    return all(new[name].default is not Parameter.empty for name in new.keys() - old.keys())


def still_serves(description):
    name, parameters, ancestors = re.match(r"([\w.]+)(?:\((.*)\)| < (.*))?", description).groups()
    value = pkgutil.resolve_name(name)
    if ancestors:
        return set(ancestors.split()) <= {base.__name__ for base in value.__mro__[1:]}
    if parameters is not None:
        old = inspect.signature(eval(f"lambda {parameters}: None"))
        return takes_every_call(inspect.signature(value).parameters, old.parameters)
    return True


def test_names_parameters_and_exceptions(pinned):
    released = pinned("python.txt", map(describe, public_names()))
    assert [line for line in released if not still_serves(line)] == []


def test_a_session_gives_the_same_results(release, folder):
    outcome = doctest.testfile(str(release / "session.pycon"), module_relative=False)
    assert outcome.attempted and not outcome.failed
