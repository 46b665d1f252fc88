"""From held-out predictions to scores, intervals, tests and ranks."""
