"""Python programs that were written for a release."""

import ast
import doctest
import inspect
import pkgutil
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


def parameters(description):
    """The names that may be given by position, and each name's default, or None without one."""
    tree = ast.parse(f"def f({description.partition('(')[2]}: ...").body[0].args
    names = [argument.arg for argument in tree.args]
    defaults = [None] * (len(names) - len(tree.defaults)) + tree.defaults + tree.kw_defaults
    every = zip(names + [argument.arg for argument in tree.kwonlyargs], defaults, strict=True)
    return names, {name: default and ast.unparse(default) for name, default in every}


def still_serves(old):
    new = describe(old.replace("(", " ").split()[0])
    if "(" not in old:
        return set(old.split()) <= set(new.replace("(", " ").split())
    (old_order, old_defaults), (order, defaults) = parameters(old), parameters(new)
    return (
        order[: len(old_order)] == old_order
        and all(name in defaults for name in old_defaults)
        and all(defaults[name] == value for name, value in old_defaults.items() if value)
        and all(value for name, value in defaults.items() if name not in old_defaults)
    )


def test_names_parameters_and_exceptions(pinned):
    released = pinned("python.txt", map(describe, public_names()))
    assert [line for line in released if not still_serves(line)] == []


def test_a_session_gives_the_same_results(release, folder):
    outcome = doctest.testfile(str(release / "session.pycon"), module_relative=False)
    assert outcome.attempted and not outcome.failed
