"""From a data set to held-out predictions, and from those to scores."""
