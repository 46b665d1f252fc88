"""Compiled loops that several plugins share."""
