"""The data that every layer shares. Nothing here does any work."""
