judge-help-allow-commands = 允许 study.toml 中的 "command" 和 "python" 评审在这台电脑上运行程序。
judge-not-allowed = 评审 { $judge } 要在这台电脑上运行程序：{ $program }
    如果你信任它，请加上 --allow-commands 重新运行命令。在 Python 中：Study(path, allow_commands=True)。
judge-in-bundle = 这个文件夹是复现包，不会从中运行评审 { $judge } 的程序。
    如果要重新评分，请另建一项自己的研究。
judge-bad-command = 应为程序及其参数，例如 ["python", "grade.py"]。
judge-bad-entry-point = 应为模块和函数，例如 "grade:score"，而不是 { $given }。
judge-not-found = { $judge }：找不到程序 { $program }，或者它无法运行。
    请在 `command` 中把程序和各个参数分开写，例如 ["python", "grade.py"]。
judge-not-started = { $judge }：程序 { $program } 无法启动：{ $cause }
judge-failed = { $judge }：有一次调用失败。{ $cause }
judge-no-reply = 程序没有给出可用的回复（退出码 { $status }）。它的最后一行错误信息：{ $said }
judge-not-utf8 = 程序的输出不是 UTF-8 编码。
judge-awaited = { $judge }：还在等待 { $n } 个分数。请把 { $path } 交给评分方，收回后导入。
judge-none-external = study.toml 中没有 provider = "external" 的评审，所以没有可以导入的分数。
judge-unknown-code = { $place }：{ $code } 不是本研究中任何文本的编号。
    可能是输入有误，也可能是发出之后文本或评审有了改动。本次没有记录任何内容。
judge-second-score = { $place }：这个编号在本文件或已有记录中另有不同的结果。
    已记录的分数不会被替换，请删去这一行。本次没有记录任何内容。
judge-off-scale = { $place }：分数 { $given } 超出了本研究的分数范围 { $scale }。
judge-bad-winner = { $place }：胜者应为 A、B 或 tie，而不是 { $given }。
judge-score-and-failure = { $place }：这一行既有结果又有失败原因，请只保留一项。
judge-mark-failure = 如果评分方无法给这篇文本评分，请把分数留空，并在“failure”列写明原因。
judge-imported = 新记录 { $recorded } 条，已有记录 { $unchanged } 条，未填 { $empty } 条。
judge-pilot-table = 请再运行一次原来的 `score --pilot` 命令，把这些分数写入预实验的分数表。
judge-import-alone = --import 只用于导入文件，不能与 --dry-run、--pilot 或 --n 同时使用。
