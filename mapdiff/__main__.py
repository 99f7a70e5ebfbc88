"""The commands' entry points, and `python -m mapdiff`."""

import contextlib
import gc
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def _command() -> Iterator[None]:
    # Nearly all that a run allocates lives to its end, so collecting, at start-up and at exit too, only costs time.
    gc.disable()
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:  # From click's own printing of --help or --version.
        from mapdiff import output

        output.give_up_on_stdout(error)
        sys.exit(output.TROUBLE)
    finally:
        gc.freeze()


def main() -> None:
    with _command():
        from mapdiff import cli

        cli.main(prog_name="mapdiff")


def git_driver() -> None:
    with _command():
        from mapdiff.integrations import driver

        sys.exit(driver.main(sys.argv[1:]))


if __name__ == "__main__":
    main()
