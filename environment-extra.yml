# What ./run adds to environment.yml, and run.cmd does not.
name: probe-stats
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rpy2>=3.6.7
  - r-lme4>=2.0_6
  - r-pbkrtest
  - r-ordinal
