"""Every simulated core that a test opens, in this process or in a child, checks its contracts."""

import os

os.environ["KLEINIAN_CONTRACTS"] = "1"
