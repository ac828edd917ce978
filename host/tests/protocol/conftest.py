from ctypes import byref, c_size_t, c_void_p, create_string_buffer

import pytest
from kleinian_builder.model_cache import model_path
from kleinian_model.curves import curve_by_name
from kleinian_model.profiles import make_build

from .c_api import Api, library, pointer


@pytest.fixture
def open_api():
    """Opens "K-163" in software, and "K-163 fast" on the simulated core of that profile, or at
    an address."""
    devices = []

    def open_one(target, address=None):
        name, _, profile = target.partition(" ")
        if not profile and not address:
            return Api(name)
        address = address or f"sim:{model_path(make_build(curve_by_name(name), profile))}"
        device, message = c_void_p(), create_string_buffer(256)
        status = library().kln_device_open(byref(device), address.encode(), message, c_size_t(256))
        assert status == 0, message.value
        devices.append(device)
        return Api(name, pointer("device_engine", device))

    yield open_one
    for device in devices:
        library().kln_device_close(device)


@pytest.fixture
def api(open_api, target):
    return open_api(target)
