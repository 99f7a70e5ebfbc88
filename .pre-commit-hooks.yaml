- id: mapdiff
  name: mapdiff
  description: Refuse a commit whose includes break a rule of .mapdiff.toml.
  entry: mapdiff --pre-commit --build --fail-on rule --no-pager
  language: python
  # pre-commit's list of files lacks the deleted ones, and mapdiff asks git itself.
  always_run: true
  pass_filenames: false
  # pre-commit hides what a passing hook prints, and so would hide warnings and excused violations.
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
