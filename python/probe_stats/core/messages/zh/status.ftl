status-help = 显示已完成的步骤、已有的花费、下一步，以及研究是否跟得上研究方案的进度。
status-help-week = 现在是你的进度表上的第几周。  [默认：从第一条记录算起]
status-week = 第 { $word } 周末
status-week-4 = 冻结带人工分的语料
status-week-6 = 评审通过评分校验
status-week-8 = 调整提示词后通过校验
status-week-12 = 花费不超过预算的一半
status-summary = 现在是第 { $week } 周。{ $spent }方案偏离：{ $deviations } 项。
status-none = 还没有
status-sd-changed = 分数范围或人工分有改动
status-frozen = 共 { $total } 篇，已冻结 { $n } 篇；人工分 SD { $sd }
status-imported = 已导入 { $n } 篇，尚未冻结
status-usable = 共 { $total } 篇，可用 { $n } 篇
status-lost = { $detail }；{ $n } 篇失败或被退回
status-approved = 已通过 { $n } 篇
status-waiting = { $detail }，待核对 { $n } 篇
status-changed = 有改动：{ $changes }
status-registered = 第 { $number } 版，{ $date }
status-answered = 共 { $total } 次调用，已完成 { $n } 次
status-failed = { $detail }，失败 { $n } 次
status-awaited = { $detail }；等待 { $judge } 交回 { $n } 个
status-ratings = { $n } 个分数
status-teacher = { $teacher } { $n }/{ $total }
status-outdated = { $detail }；{ $n } 篇已过时
status-earlier = { $detail }；有些是在设计改动之前评的
status-old-report = 已过时或不完整
status-do-judges = 请添加两个评审。
status-do-tune = 有评审没有通过评分校验。请通过试做改进评分提示词，或换一个模型。
status-do-import = 导入作文。
status-do-reference = 请教师给 { $n } 篇作文评参考分。
status-do-freeze = 冻结 { $n } 篇作文作为样本。
status-do-refreeze = 请再冻结一次，用同一批作文重新计算人工分 SD。
status-do-perturb = 生成扰动文本。
status-do-rewriter = 请添加改写模型，或导入在别处生成的改写稿。
status-do-set-b = 用提示词 B 生成稳健性检验用的扰动文本。
status-do-review = 核对扰动文本。
status-do-redo = { $names } 没有可用的扰动文本。请重新生成（可以先换一个改写模型），或在设置里删去这种扰动。
status-do-register = 预注册研究设计。
status-do-score = 让评审评分。
status-do-allow = 请检查 study.toml 中指定的程序。如果信任它们，就让它们评分。
status-do-rate = 生成教师评分表。
status-do-new-forms = 生成新的评分表，替换已发出的旧表。
status-do-send = 把最新生成的评分表发给教师，每次只发一轮，不要透露文章被改动过。收回后请导入。
status-do-collect = 收回教师还没交的几轮评分，并导入。
status-do-analyze = 生成报告。
status-do-bundle = 把研究打包以便发表。
status-do-english = 把主研究改到 ASAP 的英文作文上做。
status-do-keep-tuning = 继续调整提示词，直到第 8 周末。
status-do-pairwise = 让评审改用成对比较。
status-do-budget = 如果评分还没做完，只保留一个评审、两次调用。
status-reserve = { $detail }；候补 { $total } 篇，已递补 { $n } 篇
status-checked = 已抽检 { $n } 篇，退回 { $failed } 篇
status-checked-some = 已抽检 { $n }/{ $total } 篇
status-after-teachers = 在教师盲评之后进行
status-do-pilot = 用少量作文做一次预实验。可以跳过，但要做就得在冻结之前做。
status-do-references-back = 把最新生成的评分表发给教师，收齐并导入参考分之后再冻结。
status-do-spot-check = 请教师抽检 { $n } 篇扰动文本。
status-do-spot-check-back = 请教师做完抽检，再导入发回的结果。
status-held = { $n } 篇带有姓名或教师批阅文字，暂不使用
status-do-clean = 删去或保留作文里的姓名和教师批阅文字。
status-do-import-b = 导入稳健性检验用的扰动文本（提示词 B）。
status-step-setup = 模型与预算
status-step-import = 导入作文
status-step-gate = 评分校验
status-step-pilot = 预实验
status-step-freeze = 作文|冻结样本
status-step-variants = 扰动文本
status-step-set-b = 提示词 B
status-step-review = 核对
status-step-register = 预注册
status-step-score = 评分|模型评分
status-step-teachers = 教师盲评
status-step-spot-check = 教师抽检
status-step-report = 报告
status-step-bundle = 复现包
status-word = { KEY($word) ->
    [done] 已完成
    [to-do] 待办
    [failed] 未通过
    [optional] 可跳过
    [go] 达到
    [open] 待定
    [no-go] 未达到
    [fallback-taken] 已改用备用方案
    *[other] 不适用
    }
status-label-step = 步骤
status-label-state = 状态
status-label-week = 截止时间
status-label-question = 研究方案的要求
status-refused = 对 { $judge } 的最近一次调用失败了（{ $cause }）。
status-do-mend = 有模型的最近一次调用失败了。请检查它的密钥、名称、地址和余额，再试一次。
status-pilot-gaps = 预实验里 { $names } 没有得到任何分数。
status-do-repilot = 预实验发现了问题。请更换出错的模型或修改提示词，再重做预实验。
status-do-replace = { $names } 没有给出任何分数。请更换模型、修改提示词，或移除这个评审。
status-after-freeze = 在冻结样本之后进行
