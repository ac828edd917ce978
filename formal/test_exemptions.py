"""No register leaves a proof's claim unless it is listed by its whole path."""

import pytest
from kleinian_builder.generate import generate
from kleinian_model.profiles import make_build
from kleinian_testing.state import Register, registers

from . import exemptions
from .generated import agreement

BUILD = make_build("toy11", "small")
SECRET = exemptions.secret_in_the_core(BUILD)


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    return registers("kln_top", generate(BUILD, tmp_path_factory.mktemp("rtl")))


@pytest.mark.parametrize(
    "path",
    [
        "u_core.u_queue.data_q",
        "u_core.gen_engine[0].u_engine.order_q.valid",
        "u_core.gen_engine[0].u_engine.u_fap.u_multiplier.state_q",
    ],
)
def test_a_new_register_has_to_agree_whatever_its_name(state, path, tmp_path):
    claims = agreement(tmp_path, [*state, Register(path, 1)], SECRET).read_text()
    assert f"assert (gen_copy[0].top.{path} ==" in claims
    assert "u_request_port.data_q" not in claims


def test_an_exemption_that_names_no_register_is_an_error(state, tmp_path):
    renamed = [register for register in state if not register.path.endswith("flag_o")]
    with pytest.raises(LookupError, match=r"u_outcome\.flag_o"):
        agreement(tmp_path, renamed, SECRET)
