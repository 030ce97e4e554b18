call-key-garbled = { $variable } 里含有 API 密钥不会有的字符，请重新设置。
call-key-missing = { $judge } 需要 API 密钥（{ $variables }），但还没有提供。
call-undated = { $judge }：{ $model } 不是带日期的版本，服务商可能不加通知就更换模型。如果有带日期的模型名，请改用它，并在几天之内完成全部调用。
call-always-thinks = { $judge }：据了解 { $model } 总是先思考再回答，因此温度设为 0 可能不起作用。
call-thinks = { $judge } 会先思考再回答，因此温度设为 0 可能不起作用。
call-changed = { $judge }：服务器返回的 { $what } 变成了 { $now }，而此前是 { $before }。
    两个模型的分数不能混在一起，所以这条回复只记录、不使用。请换回原来的模型；或者让这个评审用新模型从头开始，它的所有调用都要重新付费。
call-stopped = { $judge }：{ $what }（{ $cause }）。
    { $advice }
call-preflight-failed = 连通测试失败
call-preflight-no-connection = 连接不上 { $address } 的服务器
call-preflight-not-found = { $address } 上没有对话接口，或者没有名为 { $model } 的模型
call-preflight-malformed = { $address } 有响应，但返回的不是对话接口的回复
call-preflight-bad-key = { $address } 不接受这个 API 密钥
call-preflight-unknown-model = { $address } 上没有名为 { $model } 的模型
call-preflight-rejected = 服务器不接受对 { $model } 做连通测试时所用的设置
call-preflight-timeout = { $address } 没有在限定时间内回复
call-preflight-empty = { $model } 对连通测试的回复是空的
call-preflight-incomplete = { $address } 没有表明回复是否完整
call-other-model = { $judge }：请求的模型是 { $model }，但服务器返回的模型名是 { $returned }。
call-prompt-cut = 服务器把过长的提示词截短到 { $n } 个 token，模型没有看到全文
call-proxy = 访问 { $address } 所用的代理无法使用。HTTPS_PROXY、HTTP_PROXY 或 ALL_PROXY 里的地址应当形如 http://HOST:PORT 或 socks5://HOST:PORT。
call-proxy-no-socks = 已设置 SOCKS 代理，但缺少它所需的软件包。请安装：pip install socksio
call-reread = probe-stats 改进了解读回复的规则，因此重新解读了已记录的回复，没有发出任何调用。
call-reread-counts = { $judge } 的{ KEY($purpose) ->
        [pilot] 预实验
        [gate] 评分校验
        [rewrite] 改写
       *[score] 评分
    }调用：{ $gained } 条变为可以解读，{ $changed } 条结果改变，{ $lost } 条不再使用。
call-reread-gate = 评分校验的结论可能改变。请重新做评分校验，它会使用已记录的回复。
call-failed-in-a-row = 连续 { $n } 次调用失败
call-refused = 服务商拒绝了这次调用
call-long-wait = 服务商要求等待 { $seconds } 秒
call-silent = { $judge } 已有 { $seconds } 秒没有回答，可能是服务器繁忙或网络不通。可以继续等，也可以先停止，稍后再做剩下的部分。
call-heard = { $judge } 又开始回答了。
call-waiting = { $judge }：服务商要求等待 { $seconds } 秒，之后会继续调用。
call-advice = 请稍后重新开始这一步。如果反复出现，请换一个模型。
call-advice-no-balance = 账户余额不足。请充值后重新开始这一步。
call-advice-bad-key = 请从服务商的网站重新复制 API 密钥，并检查它是否有权使用这个模型。
call-advice-not-found = 请检查模型名称和服务器地址。这个模型可能已经下线。
call-advice-unknown-model = 请检查模型名称。这个模型可能已经下线。
call-advice-quota = 账户的免费额度或本期限额已经用完。请到服务商网站上提高额度，或等额度恢复后再运行。
call-advice-no-connection = 请检查服务器地址、网络和代理（HTTPS_PROXY 或 ALL_PROXY）。
call-advice-malformed = 请检查服务器地址，它通常以 /v1 结尾。
call-advice-timeout = 请稍后重新开始这一步。如果反复出现，请延长每次等待回复的时间。
call-advice-prompt-cut = 请调大 OLLAMA_CONTEXT_LENGTH 并重启 Ollama，然后重新开始这一步。
call-advice-throttled = 请稍后重新开始这一步。如果反复出现，请减少同时发出的调用。
call-advice-program-error = 请修正评审的程序，然后重新运行命令。
call-advice-truncated = { $judge } 的回复被截断了。放宽回复的长度上限后，下次运行会重新请求。
call-advice-rejected = 请检查模型名称，以及你为它添加的设置。评审必须接受温度为 0。
call-interrupted = 运行已中断。
call-over-budget = 预算不足，运行已停止：上限 { $cap } { $currency }，已花费 { $spent }，下一次调用可能超出上限。{ $more }
    已收到的回复都已保存。请调高预算上限，或减少调用次数再继续。
call-half-budget = 预算只剩不到一半：上限 { $cap } { $currency }，已花费 { $spent }。{ $more }可以减少调用次数再继续。
call-draining = 还有 { $n } 条回复尚未返回，正在等待记录。
call-locked = 另一个窗口里的 probe-stats 正在为这项研究调用模型。
    请等它结束或将它停止，然后再试。
call-sibling-locked = probe-stats 正在为这项研究或与它共用预算的研究调用模型。
    请等它结束或将它停止，然后再试。
call-sibling-lost = { $file } 写明 { $folder } 共用预算，但那里没有研究，无法得知它的花费。
    请改正该文件中的路径。如果那项研究已不存在，请删去这个路径，并把它的花费加到 budget.carried 中。
call-sibling-unreadable = { $folder } 中的研究与本研究共用预算，但无法读取。
    { $cause }
call-sibling-currency = { $folder } 中的研究以 { $theirs } 计费，本研究以 { $ours } 计费。共用预算的研究必须使用相同的 budget.currency。
call-spent-shared = { $line }以上共有 { $shared } 是其他研究的花费。
call-progress = 进度 { $finished }/{ $total } { $unit }，失败 { $failed }；已花费 { $spent }/{ $cap } { $currency }
call-unit-calls = 次调用
call-unit-variants = 篇扰动文本
call-unit-done = 项
call-spent = 目前已花费 { $spent } { $currency }，上限为 { $cap }。{ $more }
call-unconfirmed = 另有最多 { $n } 未经确认，来自服务器没有报告用量的调用，也计入上限。
call-none = 没有需要发出的调用。{ $spent }
call-label-input_tokens = 输入 token
call-label-output_tokens = 输出 token
call-label-likely_cost = 预计 { $currency }
call-label-most_cost = 最多 { $currency }
call-all-judges = 全部评审
call-dry-run = { $spent }以上调用还没有发送，其中不含重试。
call-likely-over = 预计费用超过预算上限，运行会在完成之前停止。
call-help-dry-run = 只显示调用次数和费用，不发出任何调用。
call-unscored = { $judge }：{ $total } 条回复里有 { $n } 条没有给出可用的分数（{ $cause }），因此停止运行。其中两条是：
    { $first }
    { $second }
    { $advice }
call-advice-off-scale = 分数范围是 { $low }–{ $high }。请把评分标准的各个等级写成这个范围内的分数，不要写百分比；或者把满分改成评审实际使用的。
call-advice-unreadable = 请修改提示词的最后几行，更明确地要求只回复一个 JSON 对象；或者换一个模型。
call-advice-no-probabilities = 服务器必须返回 token 概率，而且 { $low } 到 { $high } 的每个分数都必须是单个 token（例如 1 到 9）。请更换分数范围或服务器，或者让这个评审不用概率评分。
call-no-probabilities = { $judge }：连通测试没有得到可用的分数概率。
    { $advice }
call-outage = { $judge } 的服务暂时不可用（{ $cause }），因此停止运行。
    没有丢失任何调用。请稍后重新运行这一步，它只会补发缺少的调用。
call-gate-unanswered = { $judge }：有 { $n } 次调用没有得到服务器的回答，因此评分校验还没有结论。请稍后重新进行评分校验，它只会补发这些调用。
call-misread = calls.jsonl 被改动过：有 { $n } 次调用记录的结果与回复不符。第一处的 id 是 { $id }（{ $call }）。
    请用备份恢复这个文件，或删除这些行，让这些调用重新进行。
call-key-misplaced = 这看起来是 API 密钥，请把它从文件里删掉。密钥只能放在环境变量里，或填在应用的“API 密钥”一栏
call-new-prompt = 改写提示词已经改动，因此有 { $n } 篇扰动文本要重新生成。如果撤销改动，原来的文本及其核对结果会重新生效。
