# The checks' own tools, which users need not download.
name: foresee-checks
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-22=22.1 # For its own headers, such as stddef.h.
  - clang-tools=22.1
  - mypy=2.3
  - ruff=0.16
  - shellcheck=0.11
