"""The papers whose figures `aabench reproduce` reruns: their claims and procedures."""
