name: mapdiff
description: Review a change of Doxygen docs or of C and C++ sources, with new warnings, breaking changes and rules on includes
branding:
  icon: map
  color: blue

inputs:
  doxyfile:
    description: Build the docs of both revisions with this file, and compare them. It can run any program, so pull_request_target, workflow_run and issue_comment are refused.
  build:
    description: Whether to compare the sources of both revisions, in place of committed docs.
    default: "false"
  check-docs:
    description: Whether to check all of the docs against the sources, and list the leftovers of earlier builds.
    default: "false"
  cost:
    description: Whether to weigh the changed includes, in lines that a compiler reads. The config file can ask for it too.
    default: "false"
  paths:
    description: Where the committed docs are, or with build the sources, one git pathspec to a line. The default is the whole repository.
  base:
    description: A branch, tag or commit to compare HEAD with, in place of the one that the event implies. A branch stands for the point where HEAD left it.
  old:
    description: With new, compare two directories in place of two commits.
  new:
    description: The directory that holds the new docs, or with build the new sources.
  sources:
    description: The old and the new revision or folder that the docs were built from. The default is the commit that each deploy's message names.
  sources-in:
    description: The checkout that has the docs' sources, if it is another repository.
  config:
    description: The config file, with the rules. The default is the .mapdiff.toml of the checkout, if it has one.
  exclude:
    description: Files to leave out, one glob to a line.
  kind:
    description: The kinds of change to report, such as "declaration, text". The default is all.
  ignore:
    description: Leave out changes to or from these names, one pattern to a line.
  fail-on:
    description: What fails the step, such as "warning, breaking". Any of warning, breaking, rule, stale, added and change, or never. The default is the config file's, or else never.
  comment:
    description: Whether to keep one comment on the pull request up to date.
    default: "false"
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}
  working-directory:
    description: Where the repository is checked out.
    default: .

outputs:
  verdict:
    description: One of changed, layout, same, none (nothing to compare) or error.
    value: ${{ steps.compare.outputs.verdict }}
  real-changes:
    description: The number of real changes.
    value: ${{ steps.compare.outputs.real-changes }}
  added:
    description: How many of them are additions.
    value: ${{ steps.compare.outputs.added }}
  removed:
    description: How many of them are removals.
    value: ${{ steps.compare.outputs.removed }}
  breaking:
    description: How many of them may break code that uses the project. Empty where no declarations were compared.
    value: ${{ steps.compare.outputs.breaking }}
  doxygen-warnings:
    description: The number of Doxygen's new warnings. Empty without doxyfile.
    value: ${{ steps.compare.outputs.doxygen-warnings }}
  violations:
    description: The number of new violations of the rules, without those whose level is warning.
    value: ${{ steps.compare.outputs.violations }}
  excused:
    description: The number of new violations that an edit to the config file lets pass.
    value: ${{ steps.compare.outputs.excused }}
  fixed:
    description: The number of old violations that are gone.
    value: ${{ steps.compare.outputs.fixed }}
  cost:
    description: How many more lines the sources read in all, or a negative number for fewer. Empty without cost.
    value: ${{ steps.compare.outputs.cost }}
  stale:
    description: The number of source files whose docs do not match them. Empty without check-docs.
    value: ${{ steps.compare.outputs.stale }}
  leftovers:
    description: The number of files that an earlier build left in the docs. Empty without check-docs.
    value: ${{ steps.compare.outputs.leftovers }}
  maps:
    description: The number of maps that differ in any way.
    value: ${{ steps.compare.outputs.maps }}
  report:
    description: The path of the HTML report.
    value: ${{ steps.compare.outputs.report }}
  markdown:
    description: The path of the Markdown report, which fits a comment.
    value: ${{ steps.compare.outputs.markdown }}
  json:
    description: The path of the JSON report.
    value: ${{ steps.compare.outputs.json }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.compare.outputs.sarif }}

# Python runs with -I throughout, so that no file in the pull request can stand in for a module.
runs:
  using: composite
  steps:
    - id: install
      name: Install mapdiff in an environment of its own
      shell: bash
      run: |
        cache=${RUNNER_TOOL_CACHE//\\//} # On Windows it has backslashes, and its Pythons have no bin folder.
        for python in python3 python python3.{11..19} "$cache"/Python/3.*/*/{bin/python3,python.exe} ""; do
          "$python" -I -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
        done
        if [ -z "$python" ]; then
          echo "::error title=mapdiff::No Python 3.11 or later with venv was found. Run actions/setup-python first."
          exit 2
        fi
        venv=$(mktemp -d "$RUNNER_TEMP/mapdiff-venv-XXXXXX")
        "$python" -I -m venv "$venv"
        if [ -d "$venv/Scripts" ]; then python=$venv/Scripts/python; else python=$venv/bin/python; fi
        install() { "$python" -I -m pip install --quiet --disable-pip-version-check --no-compile "$@"; }
        # Only wheels with pinned hashes are downloaded, so the Action's commit fixes all the code that sees the token.
        install --require-hashes --only-binary :all: --requirement "$GITHUB_ACTION_PATH/action-requirements.txt"
        install --no-index --no-deps --no-build-isolation "$GITHUB_ACTION_PATH"
        echo "python=$python" >> "$GITHUB_OUTPUT"
    - id: doxygen
      name: Install Doxygen and Graphviz if they are needed
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_DOXYFILE: ${{ inputs.doxyfile }}
      # A self-hosted runner outlives the job, so what is installed there is its owner's choice.
      run: |
        if [ ! -f "$INPUT_DOXYFILE" ] || [ "${RUNNER_ENVIRONMENT:-}" != github-hosted ]; then exit 0; fi
        # A file that includes others may leave the setting to any of them.
        settings=$INPUT_DOXYFILE
        if grep -qE '^\s*@INCLUDE\s*=' -- "$settings"; then settings=.; fi
        missing=()
        command -v doxygen > /dev/null || missing+=(doxygen)
        if ! command -v dot > /dev/null && grep -rqIE '^\s*HAVE_DOT\s*=\s*"?YES' -- "$settings"; then missing+=(graphviz); fi
        if [ "${#missing[@]}" = 0 ]; then exit 0; fi
        as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
        install() {
          case "$RUNNER_OS" in
            macOS) brew install --formula "$@" ;;
            Windows)
              echo "folders=/c/Program Files/doxygen/bin:/c/Program Files/Graphviz/bin" >> "$GITHUB_OUTPUT"
              choco install --yes --no-progress "${@/doxygen/doxygen.install}" ;;
            *) as_root apt-get update -qq; as_root apt-get install -qq -y --no-install-recommends "$@" ;;
          esac
        }
        cd "$RUNNER_TEMP"
        install "${missing[@]}" || echo "::warning title=mapdiff::Could not install ${missing[*]}. Do so in an earlier step."
    - id: compare
      name: Compare
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MAPDIFF_PYTHON: ${{ steps.install.outputs.python }}
        INSTALLED: ${{ steps.doxygen.outputs.folders }}
        GIT_TERMINAL_PROMPT: "0"
        INPUT_DOXYFILE: ${{ inputs.doxyfile }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_CHECK_DOCS: ${{ inputs.check-docs }}
        INPUT_COST: ${{ inputs.cost }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_OLD: ${{ inputs.old }}
        INPUT_NEW: ${{ inputs.new }}
        INPUT_SOURCES: ${{ inputs.sources }}
        INPUT_SOURCES_IN: ${{ inputs.sources-in }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_KIND: ${{ inputs.kind }}
        INPUT_IGNORE: ${{ inputs.ignore }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_COMMENT: ${{ inputs.comment }}
        # A Doxyfile's programs can look into this step's process, so it holds the token only if it must.
        INPUT_TOKEN: ${{ inputs.comment == 'true' && inputs.token || '' }}
      run: |
        PATH=$PATH${INSTALLED:+:$INSTALLED}
        exec "$MAPDIFF_PYTHON" -I -m mapdiff.integrations.action
