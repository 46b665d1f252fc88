"""Using the winner: writing features, training a model, saving it and predicting with it."""
