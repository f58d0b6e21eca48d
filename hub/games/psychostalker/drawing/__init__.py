"""The building as a drawing: where each place and door is on each floor. The rules never look at it."""
