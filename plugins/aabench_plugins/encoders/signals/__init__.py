"""The `signals` encoder: what a cell reads when it sorts a protein."""
