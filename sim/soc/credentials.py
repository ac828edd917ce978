"""What the firmware needs for a Zigbee key establishment, and what it must arrive at."""

from kleinian_model.curve import Curve
from kleinian_testing import zigbee_reference

_SUITES = {name: suite for suite, name in zigbee_reference.CURVES.items()}


def header(curve: Curve) -> str:
    """The initiator's credentials and the responder's messages, as C; empty without a suite."""
    if curve.name not in _SUITES:
        return ""
    known = zigbee_reference.exchange(_SUITES[curve.name])
    own, peer = known["initiator"], known["responder"]
    # A key is the leftmost bits of what is drawn.
    draw = int.from_bytes(own["ephemeral_private"]) << -curve.order.bit_length() % 8
    arrays = {
        "ca": known["ca_public"],
        "own_certificate": own["certificate"],
        "own_key": own["private"],
        "ephemeral_draw": draw.to_bytes(len(own["ephemeral_private"])),
        "peer_certificate": peer["certificate"],
        "peer_data": peer["ephemeral_public"],
        "peer_mac": known["MACV"],
    }
    return "#define ZIGBEE\n" + "".join(
        f"static const uint8_t {name}[] = {{{', '.join(map(str, data))}}};\n"
        for name, data in arrays.items()
    )


def outcome(curve: Curve) -> bytes | None:
    """The initiator's ephemeral data, its MAC and the link key."""
    if curve.name not in _SUITES:
        return None
    known = zigbee_reference.exchange(_SUITES[curve.name])
    return bytes(known["initiator"]["ephemeral_public"] + known["MACU"] + known["KeyData"])
