"""The `mapdiff` command, and `python -m mapdiff`."""

import gc


def main() -> None:
    # Nearly all that a run allocates lives to its end, so collecting, at start-up and at exit too, only costs time.
    gc.disable()
    try:
        from mapdiff import cli

        cli.main(prog_name="mapdiff")
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    except OSError as error:  # From click's own printing of --help or --version.
        from mapdiff import output

        output.give_up_on_stdout(error)
        raise SystemExit(2) from None
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
