call-key-garbled = { $variable } 里含有 API 密钥不会有的字符，请重新设置。
call-key-missing = { $judge } 需要 API 密钥，但环境变量 { $variables } 尚未设置。
    请在这个终端里设置：export { $variable }=...
call-undated = { $judge }：{ $model } 不是带日期的版本，服务商可能不加通知就更换模型。如果有带日期的模型名，请改用它，并在几天之内完成全部调用。
call-always-thinks = { $judge }：据了解 { $model } 总是先思考再回答，因此温度设为 0 可能不起作用。
call-thinks = { $judge } 会先思考再回答，因此温度设为 0 可能不起作用。
call-changed = { $judge }：服务器返回的 { $what } 变成了 { $now }，而此前是 { $before }。
    两个模型的分数不能混在一起，所以这条回复只记录、不使用。请换回原来的模型；或者在 study.toml 里给评审改个名字，用新模型重新开始。
call-stopped = { $judge }：{ $what }（{ $cause }）。
    { $advice }
call-preflight-failed = 连通测试失败
call-failed-in-a-row = 连续 { $n } 次调用失败
call-refused = 服务商拒绝了这次调用
call-long-wait = 服务商要求等待 { $seconds } 秒
call-advice = 所有回复都保存在 calls.jsonl 里，请查看最后几行。
call-advice-no-balance = 账户余额不足。请充值后重新运行命令。
call-advice-bad-key = 请检查 API 密钥是否正确，以及它是否有权使用这个模型。
call-advice-not-found = 请检查 study.toml 里的 `model` 和 `base_url`。这个模型可能已经下线。
call-advice-no-connection = 请检查网络，以及 study.toml 里的 `base_url`。
call-advice-throttled = 请调低 study.toml 里的 `concurrency`，或稍后重新运行命令。
call-advice-truncated = 请调高 study.toml 里的 `max_tokens`。
call-advice-rejected = 请检查 study.toml 里的 `model` 和 `extra`。评审必须接受温度为 0。
call-interrupted = 运行已中断。
call-over-budget = 预算不足，运行已停止：上限 { $cap } { $currency }，已花费 { $spent }，下一次调用可能超出上限。
    已收到的回复都已保存。请调高 study.toml 里的 budget.cap，或参看：probe-stats fallback budget
call-half-budget = 预算已用去一半以上：上限 { $cap } { $currency }，已花费 { $spent }。如果想减少调用次数再继续，请参看：probe-stats fallback budget
call-draining = 还有 { $n } 条回复尚未返回，正在等待记录。
call-locked = 另一个 probe-stats 命令正在为这项研究调用模型。
    请等它结束或将它停止，然后重新运行本命令。
call-progress = 进度 { $finished }/{ $total } { $unit }，失败 { $failed }；已花费 { $spent }/{ $cap } { $currency }
call-unit-calls = 次调用
call-unit-variants = 篇扰动文本
call-unit-done = 项
call-spent = 目前已花费 { $spent } { $currency }，上限为 { $cap }。
call-wrote = 已写入 { $path }
call-none = 没有需要发出的调用。{ $spent }
call-header = 评审|调用次数|输入 token|输出 token|预计 { $currency }|最多 { $currency }
call-all-judges = 全部评审
call-dry-run = { $spent }这次没有发出任何调用。以上数字不含重试。
call-likely-over = 预计费用超过预算上限，运行会在完成之前停止。
call-truncated = 有些回复被截断了。调高该评审的 max_tokens 后，下次运行会重新请求。
call-help-dry-run = 只显示调用次数和费用，不发出任何调用。
