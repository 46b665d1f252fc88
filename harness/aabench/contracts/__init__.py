"""Base classes for plugins. None is required: any scikit-learn estimator will do."""
