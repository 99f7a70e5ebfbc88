"""The commands' entry points, and `python -m mapdiff`."""

import contextlib
import gc
import os
import signal
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def _until_exit() -> Iterator[None]:
    """Runs a command up to its `sys.exit`, without collecting garbage: nearly all that it allocates lives that long."""
    gc.disable()
    # Freeing so large a block raises glibc's mmap threshold, so that it reuses the memory of big texts.
    bytes(16 << 20)
    try:
        if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # click would make Ctrl-C the status for "changed".
            signal.signal(signal.SIGINT, lambda *_: sys.exit(130))
        yield
    except SystemExit as stop:
        # Both click and `output` flush what they write, and all temporary files are gone by now.
        os._exit(stop.code if isinstance(stop.code, int) else int(bool(stop.code)))
    except OSError as error:  # From click's own printing of --help or --version.
        from mapdiff import output
        from mapdiff.inputs.reading import reason

        output.complain(f"standard output: {reason(error)}")
        os._exit(output.TROUBLE)


def main() -> None:
    with _until_exit():
        from mapdiff import cli

        sys.exit(cli.main(sys.argv[1:]))


def git_driver() -> None:
    with _until_exit():
        from mapdiff.integrations import driver

        sys.exit(driver.main(sys.argv[1:]))


if __name__ == "__main__":
    main()
