from ctypes import byref, c_size_t, c_void_p, create_string_buffer

import pytest
from kleinian_builder.model_cache import model_path
from kleinian_model.profiles import make_build

from .c_api import Api, library, pointer


@pytest.fixture
def open_api():
    """Opens "K-163" in software, and "K-163 fast" on the simulated core of that profile, or at
    an address. Parameters may follow, as in "K-163 fast keys=4"."""
    devices = []

    def open_one(target, address=None):
        name, *core = target.split()
        if not core and not address:
            return Api(name)
        if not address:
            build = make_build(name, core[0], dict(setting.split("=") for setting in core[1:]))
            address = f"sim:{model_path(build)}"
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
