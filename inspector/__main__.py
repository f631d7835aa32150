import sys


def run() -> None:
    """Imports take a moment, in which Ctrl-C would otherwise print a traceback."""
    try:
        from inspector.cli import main

        main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    run()
