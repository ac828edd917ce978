"""The exceptions. No message holds a secret, or text from a file that may hold one."""

from cryptography.exceptions import UnsupportedAlgorithm


class Error(Exception):
    """The base of every exception of this package."""


class InputError(Error, ValueError):
    """A value or a file was refused."""


class InvalidPoint(InputError):
    """A point was refused: for its encoding, or for the reason that a subclass names."""


class CoordinateOutOfRange(InvalidPoint):
    """A coordinate has more bits than the field."""


class PointNotOnCurve(InvalidPoint):
    """The coordinates do not satisfy the curve's equation."""


class PointNotInSubgroup(InvalidPoint):
    """The point lies on the curve, but its order is not n."""


class PassphraseRequired(InputError, TypeError):
    """The key is encrypted. It is a TypeError too, as in pyca/cryptography."""


class UnsupportedKey(InputError, UnsupportedAlgorithm):
    """A file holds a key of another kind, or on another curve than ours."""


class Unsupported(Error, ValueError, UnsupportedAlgorithm):
    """There is no such curve, method or parameter, or this engine does not have it."""


class WrongType(Unsupported, TypeError):
    """An argument has the wrong type."""


class DeviceError(Error):
    """A device could not be opened, did not answer, or failed its own check."""


def require_type(value: object, kind: type, what: str) -> None:
    if not isinstance(value, kind):
        raise WrongType(f"the {what} must be of type {kind.__name__}, not {type(value).__name__}")
