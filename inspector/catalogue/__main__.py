"""Prints docs/findings.md."""

import sys

from inspector.catalogue.markdown import catalogue_markdown

sys.stdout.buffer.write(catalogue_markdown().encode())
