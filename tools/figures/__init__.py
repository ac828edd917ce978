"""Programs that measure the figures of the manual, and write its tables and plots."""
