"""The hub: rules, referee, journal, MQTT gateway, pages and the command line."""
