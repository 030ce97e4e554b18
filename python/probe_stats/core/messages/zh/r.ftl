r-bad-setting = PROBE_STATS_R 指向的 { $named } 不是可执行程序。请改正或取消这个环境变量。
r-not-found = 没有找到 R，而 lme4 要在 R 中运行。请用下面的命令安装：
    {"  "}{ $command }
r-install-first = （先从 https://www.r-project.org 安装 R，然后运行）Rscript { $script }
r-bad-bridge = PROBE_STATS_BRIDGE 只能是 "rpy2" 或 "Rscript"。
r-lacks-package = { $r } 缺少 { $names } 包。请用下面的命令安装：
    {"  "}{ $command }
r-rscript-asked = PROBE_STATS_BRIDGE 指定了 Rscript
r-on-windows = Windows 上不使用 rpy2
r-no-rpy2 = 没有安装 rpy2
r-rpy2-fails = rpy2 无法加载这个 R（{ $why }）
r-cannot-start = R 无法启动：{ $why }。
    请检查安装情况（见 docs/install.md）。
r-died = R 意外停止：{ $why }。
    请再试一次。如果还是不行，请检查安装情况（见 docs/install.md）。
r-exit-status = 退出状态 { $status }
