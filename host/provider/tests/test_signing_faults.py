"""A device that computes the wrong point gets no signature released."""

from kleinian_testing.spoiled_model import spoiled_core


def test_a_signature_from_a_spoiled_point_is_not_released(plain, tmp_path):
    plain.keygen("a", "K-163")
    ours = plain.with_provider(spoiled_core(tmp_path))
    assert "failed its own check" in ours.fails("dgst -sha256 -sign a.key -out sig message")
    assert not plain.read("sig")
