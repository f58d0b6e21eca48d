"""The hub's end of MQTT: reports in, verdicts and lights out."""
