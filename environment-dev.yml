# What `./run test` and `./run dev` add: R's tools for the tests, the vignette and lint.
name: probe-stats
channels:
  - conda-forge
  - nodefaults
dependencies:
  - r-coin
  - r-emmeans
  - r-marginaleffects
  - r-knitr
  - r-testthat
  - r-lintr
