# R, its packages and the bridge. The Python libraries are listed once, in pyproject.toml.
name: probe-stats
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - rpy2>=3.6
  - r-base=4.5
  - r-lme4
  - r-lmertest
  - r-pbkrtest
  - r-ordinal
  - r-generics
  # tests, the vignette and lint
  - r-coin
  - r-emmeans
  - r-marginaleffects
  - r-knitr
  - r-testthat
  - r-lintr
