"""The command line, provisioning, and the one place where a hub is wired up."""
