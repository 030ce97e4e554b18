r-bad-setting = PROBE_STATS_R names { $named }, which is not a program. Correct or unset it.
r-not-found = R was not found, and lme4 runs in R. Install it with:
    {"  "}{ $command }
r-install-first = (R from https://www.r-project.org, then) Rscript { $script }
r-bad-bridge = PROBE_STATS_BRIDGE must be "rpy2" or "Rscript".
r-lacks-package = { $r } lacks the package { $names }. Install it with:
    {"  "}{ $command }
r-rscript-asked = PROBE_STATS_BRIDGE asks for Rscript
r-on-windows = rpy2 is not used on Windows
r-no-rpy2 = rpy2 is not installed
r-rpy2-fails = rpy2 cannot load this R ({ $why })
r-cannot-start = R could not start: { $why }.
    Check the installation (see docs/install.md).
r-died = R stopped unexpectedly: { $why }.
    Try again. If it stops again, check the installation (see docs/install.md).
r-exit-status = exit status { $status }
