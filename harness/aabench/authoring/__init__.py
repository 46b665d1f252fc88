"""Help for those who write an encoder: a package to start from, and checks to pass."""
