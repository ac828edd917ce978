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


class SlotError(InputError):
    """There is no such key slot, or no empty one, or a subclass names the reason."""


class SlotEmpty(SlotError):
    """The slot holds no key: it never did, or it was erased, or the core was reset."""


class SlotChanged(SlotError):
    """The slot holds another key than when the key object was made."""


class SlotLocked(SlotError):
    """The slot's key can be neither replaced nor erased until the core is reset."""


class WrongUse(SlotError):
    """The slot's key was made for other uses."""


class NoEntropy(InputError):
    """The core has no randomness of its own to make a key from."""

    def __init__(self, problem: str, option: str = "host_seed=True") -> None:
        super().__init__(problem, option)

    def __str__(self) -> str:
        return "{}; {} lets the host seed the key, and so know it".format(*self.args)


class KeyStaysInCore(InputError):
    """The private number of a key in a slot was needed."""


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
