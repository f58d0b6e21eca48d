"""The node program: taps out, lights in."""
