power-stale-calls = { $n } pilot { PLURAL($n, "call was", "calls were") } made before the design changed and left out. To make them again, run: probe-stats score --pilot
