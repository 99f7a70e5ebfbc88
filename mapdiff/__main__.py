"""The commands' entry points, and `python -m mapdiff`."""

import gc
import importlib
import os
import signal
import sys


def _run(module: str) -> None:
    """Runs a module's `main` and exits, without collecting garbage: nearly all that it allocates lives that long."""
    gc.disable()
    # Freeing so large a block raises glibc's mmap threshold, so that it reuses the memory of big texts.
    bytes(16 << 20)
    try:
        if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # click would make Ctrl-C the status for "changed".
            signal.signal(signal.SIGINT, lambda *_: sys.exit(130))
        sys.exit(importlib.import_module(module).main(sys.argv[1:]))
    except SystemExit as stop:
        # Both click and `output` flush what they write, and all temporary files are gone by now.
        os._exit(stop.code if isinstance(stop.code, int) else int(bool(stop.code)))
    except OSError as error:  # From click's own printing of --help or --version.
        from mapdiff import output
        from mapdiff.inputs.reading import reason

        output.complain(f"standard output: {reason(error)}")
        os._exit(output.TROUBLE)


def main() -> None:
    _run("mapdiff.cli")


def git_driver() -> None:
    _run("mapdiff.integrations.driver")


if __name__ == "__main__":
    main()
