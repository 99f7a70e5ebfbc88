name: CI
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tests:
    name: Tests on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            python: "3.11"
            tests: tests
          - os: macos-latest
            python: "3.13"
            tests: tests
          # The other test files need a terminal, signals, named pipes, or file names that Windows forbids.
          - os: windows-latest
            python: "3.13"
            tests: >-
              tests/maps/test_laws.py tests/maps/test_matching.py tests/doxygen/test_names.py
              tests/test_programs.py tests/test_released.py
    env:
      PYTHONUTF8: "1"
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -qq -y doxygen graphviz
      - if: runner.os == 'macOS'
        run: brew install doxygen graphviz
      - run: python -m pip install -e '.[dev]'
      - name: Test
        env:
          TESTS: ${{ matrix.tests }}
        run: |
          read -ra files <<< "$TESTS"
          python -m pytest -q -n auto "${files[@]}"
      - name: Lint
        if: runner.os == 'Linux'
        run: |
          ruff check .
          ruff format --check .
          mypy
          lint-imports
          vulture

  accuracy:
    name: Accuracy
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: sudo apt-get update -qq && sudo apt-get install -qq -y doxygen graphviz
      - run: python -m pip install .
      - name: Score the generated edits
        run: |
          python accuracy/make_edits.py "$RUNNER_TEMP/generated" {501..512}
          python accuracy/score_edits.py "$RUNNER_TEMP"/generated/*.tar.xz accuracy/edits/small/*.tar.xz
      - name: Run the cases
        if: ${{ !cancelled() }}
        run: python accuracy/run_cases.py

  action:
    name: The Action on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - id: mapdiff
        uses: ./
        with:
          old: samples/edged/old
          new: samples/edged/new
      - name: Check that it found the samples' two edits
        env:
          FOUND: ${{ steps.mapdiff.outputs.verdict }} +${{ steps.mapdiff.outputs.added }} -${{ steps.mapdiff.outputs.removed }}
          REPORT: ${{ steps.mapdiff.outputs.report }}
        run: |
          test "$FOUND" = "changed +1 -1"
          test -s "$REPORT"
