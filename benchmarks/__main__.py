"""Runs the named benchmarks, or all of them. Each prints a Markdown table for docs/benchmarks.md."""

import sys
from importlib import import_module

NAMES = ("one_call", "server", "drift", "logs", "growth")

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(NAMES):
        sys.exit(f"no such benchmark: {', '.join(unknown)}. There are: {', '.join(NAMES)}")
    for name in sys.argv[1:] or NAMES:
        print(f"\n## {name}\n", flush=True)
        import_module(name).main()
