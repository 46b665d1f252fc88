"""Sequences and data sets: the alphabet, reading files, and families."""
