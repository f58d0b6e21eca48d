"""What the hub and the nodes agree on: UIDs, game files, MQTT messages, signals and printed props."""
