"""The `machine` and `network` modules for MicroPython on a computer, which has no pins and no radio."""
