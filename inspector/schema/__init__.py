"""Validating values, explaining why they fail, and comparing schemas."""
