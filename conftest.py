"""What every test can count on, in this process and in its children."""

import os
import signal

# Every simulated core checks its contracts.
os.environ["KLEINIAN_CONTRACTS"] = "1"

# Ctrl-C interrupts. A shell starts a background job with it ignored, and children inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
