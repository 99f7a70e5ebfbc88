"""The commands' entry points, and `python -m mapdiff`."""

import gc
import os
import signal
import sys
from collections.abc import Callable


def _status_of(command: Callable[[], int]) -> int:
    try:
        if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # click would make Ctrl-C the status for "changed".
            signal.signal(signal.SIGINT, lambda *_: sys.exit(130))
        return command()
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(bool(stop.code))
    except OSError as error:  # From click's own printing of --help or --version.
        from mapdiff import output
        from mapdiff.inputs.reading import reason

        output.complain(f"standard output: {reason(error)}")
        return output.TROUBLE


def _run(command: Callable[[], int]) -> None:
    """Runs a command and exits, without collecting garbage: nearly all that a run allocates lives to its end."""
    gc.disable()
    # Freeing so large a block raises glibc's mmap threshold, so that it reuses the memory of big texts.
    bytes(16 << 20)
    # Both click and `output` flush what they write, and all temporary files are gone by now.
    os._exit(_status_of(command))


def _mapdiff() -> int:
    from mapdiff import cli

    return cli.main(sys.argv[1:])


def _driver() -> int:
    from mapdiff.integrations import driver

    return driver.main(sys.argv[1:])


def main() -> None:
    _run(_mapdiff)


def git_driver() -> None:
    _run(_driver)


if __name__ == "__main__":
    main()
