"""Why a certificate or a MAC was refused."""

from ..errors import InputError


class InvalidCertificate(InputError):
    """A certificate was refused: for its type, curve or hash, or as a subclass says."""


class WrongCertificateLength(InvalidCertificate):
    """It has neither 48 bytes nor 74."""


class WrongSuite(InvalidCertificate):
    """A certificate or a key is of the other suite, or of neither."""


class WrongIssuer(InvalidCertificate):
    """It names an issuer other than the expected one."""


class WrongSubject(InvalidCertificate):
    """It names a subject other than its sender."""


class OwnCertificate(InvalidCertificate):
    """The peer has sent this side's certificate back."""


class WrongKeyUsage(InvalidCertificate):
    """It does not allow key agreement, or signatures, where that was asked of it."""


class WrongMac(InputError):
    """The peer did not arrive at the same secret."""
