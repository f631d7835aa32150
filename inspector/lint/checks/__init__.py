"""Checks that the providers' tables share. Each yields the faults of one subject, or of one request."""
