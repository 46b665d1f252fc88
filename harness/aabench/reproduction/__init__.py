"""Rerunning what papers claim: published beside measured, the ladder, and the pins."""
