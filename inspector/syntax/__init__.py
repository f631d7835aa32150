"""Bytes to text, text to trees with spans, escape layers, repair and formatting."""
