power-stale-calls = 有 { $n } 次预实验调用是在修改设计之前进行的，未予采用。如需重做，请运行：probe-stats score --pilot
