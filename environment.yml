# Python, R and its packages, on every system. The Python libraries are listed in pyproject.toml.
name: probe-stats
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - r-base=4.5
  - r-lme4
  - r-lmertest
  - r-generics
  - r-jsonlite
