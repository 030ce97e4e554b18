score-help = 让每个评审按随机顺序盲评每个文本。

    每条回复一到就会记录下来。可以随时停止，下次运行只发出还缺的调用。
score-help-pilot = 做预实验，用来确定样本量。预实验不需要核对、预注册和评分校验，其分数不进入正式分析。
score-help-n = 与 --pilot 一起使用，只评 N 篇作文。
score-help-import = 导入外部评审交回的分数，不发出任何调用。
score-label-model = 返回的模型
score-label-done = 有效
score-label-failed = 失败
score-label-fingerprints = 指纹数
score-done = 有效回复 { $done } 次，失败 { $failed } 次，其中本次运行调用了 { $sent } 次。{ $spent }
score-uneven-failures = 如果失败集中在某一个条件，该条件的效应就会有偏差。请比较上面各行。
score-resend = 有 { $n } 次调用服务器没有答复，重新开始这一步即可重试。
score-simulated = 模拟数据（SIMULATED）：{ $judges } 的分数不是真实模型给出的。
score-left-out = 有 { $n } 篇扰动文本还在等待核对，这次不评分。以后核对通过时，同一篇作文的其他版本也要重新评分。
score-included = 以上数字包含 { $n } 篇还在等待核对的扰动文本。
score-limit = 只有预实验才能只评一部分作文。请加上 --pilot。
score-none-approved = 还没有通过核对的扰动文本。请先核对。
score-no-variant = 还没有可以评分的扰动文本。请先生成。
score-baseline-too-few = baseline 评审要从人工分中学习，需要 { $needed } 篇互不相同且有人工分的作文，而样本里只有 { $n } 篇。
score-pilot-no-essays = 预实验不能使用已冻结的样本和候补作文，而研究里没有别的作文。
    请再导入几篇，或者跳过预实验。
score-help-on-sample = 与 --pilot 一起使用，直接评已冻结的样本。这样你会在正式研究之前看到它的结果。
