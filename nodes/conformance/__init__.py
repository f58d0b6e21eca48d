"""`pfahler-node conform`: plays the hub to any node, and checks it against docs/mqtt.md."""
