"""The group law, in three systems of coordinates."""

from typing import NamedTuple

from kleinian_model.curve import Curve

from ..formula import Value


class Affine(NamedTuple):
    x: Value
    y: Value


class LopezDahab(NamedTuple):
    """x = X/Z and y = Y/Z^2. Its additions give Z = 0 for equal or opposite points."""

    X: Value
    Y: Value
    Z: Value


class Quartic(NamedTuple):
    """x = X/Z, x^2 + y = U/Z^2 and T = XZ: Kohel's twisted mu4-normal form.

    Its addition is complete on the points of odd order. Infinity is (1, 0, 0, 1).
    """

    X: Value
    Z: Value
    T: Value
    U: Value


class Halfway(NamedTuple):
    """A sum between its two levels of products. To square these four is to square the sum."""

    X: Value
    zz2: Value
    c: Value
    Z: Value


def curve_equation(curve: Curve, p: Affine) -> Value:
    """Equals b for a point on the curve."""
    return p.y * (p.y + p.x) + p.x**2 * (p.x + curve.a)


def scaled(p: Affine, scale: Value) -> Quartic:
    return Quartic(p.x * scale, scale, p.x * scale**2, (p.x**2 + p.y) * scale**2)


def negate(p: Quartic) -> Quartic:
    return p._replace(U=p.U + p.T)


def to_quartic(p: LopezDahab) -> Quartic:
    return Quartic(p.X, p.Z, p.X * p.Z, p.Y + p.X**2)


def from_quartic(p: Quartic) -> LopezDahab:
    return LopezDahab(p.X, p.U + p.X**2, p.Z)


def add(curve: Curve, p: Quartic, q: Quartic) -> Quartic:
    """8 products, two deep; one fewer if a = 0, and one fewer if q.Z = 1."""
    return second_products(first_products(curve, p, q))


def first_products(curve: Curve, p: Quartic, q: Quartic) -> Halfway:
    zz = p.Z * q.Z * curve.field.sqrt(curve.b)
    X = (p.X * q.X + zz) ** 2
    uu = p.U * q.U
    c = uu + p.T * q.T * curve.a
    Z = uu + (p.U + p.T) * (q.U + q.T)
    return Halfway(X, zz**2, c, Z)


def second_products(half: Halfway) -> Quartic:
    X, zz2, c, Z = half
    return Quartic(X, Z, X * Z, X * c + zz2 * Z)


def times_tau_minus_mu(curve: Curve, p: Quartic) -> Quartic:
    """(tau - mu)P, which is -2P/tau: a doubling without its last squarings. 3 products."""
    X = (p.X + p.Z) ** 2
    return Quartic(X, p.T, X * p.T, p.Z**2 * p.T + X * (p.U + p.T * (1 - curve.a)))


def add_mixed(curve: Curve, p: LopezDahab, q: Affine) -> LopezDahab:
    """8 products (Al-Daoud, Mahmod, Rushdan, Kilicman)."""
    B = p.X + q.x * p.Z
    A = p.Y + q.y * p.Z**2
    C = B * p.Z
    Z = C**2
    X = A**2 + C * (A + B**2 + C * curve.a)
    return LopezDahab(X, (q.x * Z + X) * (A * C + Z) + (q.x + q.y) * Z**2, Z)


def add_lopez_dahab(p: LopezDahab, q: LopezDahab) -> LopezDahab:
    """13 products (Higuchi, Takagi)."""
    A, B = p.X * q.Z, q.X * p.Z
    G, H = p.Y * q.Z**2, q.Y * p.Z**2
    F = (A + B) ** 2
    J = (G + H) * (A + B)
    Z = F * (p.Z * q.Z)
    X = A * (H + B**2) + B * (A**2 + G)
    return LopezDahab(X, (A * J + F * G) * F + (J + Z) * X, Z)
