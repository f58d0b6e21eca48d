"""The demo's simulated passengers, and the plot that its staff play."""
