drift-found = 模型漂移（DRIFT）：在{ $when }，{ $judge } 对同一组固定文本的评分与最初不同（平均变化 { $shift }）。模型可能已经改变，它的效应可能混合了两个模型的结果。即使模型没变，也有最多 5% 的可能误报。
drift-none = 固定文本的评分没有显示 { $judges } 发生漂移。
drift-start = 第 { $run } 次运行开始时
drift-end = 第 { $run } 次运行结束时
drift-cut-short = 所有文本都已评分，但最后一次漂移检查被中止了。{ $cause }
drift-too-few = 至少应为 3，文本太少难以发现漂移；设为 0 则不做检查。
drift-included = 以上数字包含 { $n } 次用于漂移检查的调用。
