cli-help = 只改作文的表面，大模型评审会多给或少给多少分？
cli-help-epilog = 退出状态：0 成功；2 输入或环境有误；3 两个引擎不一致；4 因评分校验、预算或保护措施而停止。如需英文，请设置 PROBE_STATS_LANGUAGE=en。
cli-help-version = 显示版本号并退出。
cli-help-study = 研究文件夹。  [默认：当前文件夹]
cli-help-format = 输出格式。
cli-section-start = 从这里开始
cli-section-table = 对任意表格做统计
cli-section-study = 一项研究的各个步骤
cli-section-anytime = 研究中随时可用
cli-command-probe = 这个评分模型可信吗？给出作文，得到一页结论。
cli-command-app = 在浏览器里一步步完成研究。
cli-command-demo = 从头到尾运行一项小型模拟研究，不需要 API 密钥。
cli-command-doctor = 检查 R 和所需的软件包，并说明如何解决问题。
cli-command-fit = 用 lme4 和 statsmodels 估计每种条件的效应。
cli-command-audit = 用两个引擎重新拟合 lmer 或 glmer 模型，并比较结果。
cli-command-power = 计算统计功效、样本量和最小可检测效应。
cli-command-agreement = 计算人工分与机器分的一致性（QWK 等）。
cli-command-init = 新建研究文件夹。
cli-command-gate = 用 ASAP 数据对评审做评分校验。
cli-command-corpus = 导入作文，冻结样本。
cli-command-perturb = 生成扰动文本。
cli-command-variants = 导入在别处生成的扰动文本。
cli-command-review = 按清单核对扰动文本。
cli-command-register = 在评分之前预注册研究设计和判定规则。
cli-command-score = 让评审给每个文本评分。
cli-command-rate = 请教师盲评一部分样本。
cli-command-analyze = 生成结果表格和报告。
cli-command-bundle = 把研究打包，以便发表。
cli-command-verify = 检查复现包中的文件，并重新计算结果。
cli-command-compare = 比较两项研究或两个复现包的效应。
cli-command-status = 查看已完成的步骤、已花的费用和下一步。
cli-command-run = 执行所有不需要人工参与的步骤。
cli-command-fallback = 改用研究方案中的某个备用方案。
cli-error = 错误：{ $error }
cli-note = 提示：{ $note }
cli-system-error = { $place }：{ $cause }。
cli-the-system = 系统
cli-interrupted = 已中断。
cli-wrote = 已写入 { $path }
cli-file = { $label }：{ $path }
cli-next = 下一步：
cli-help-missing = 表示缺失的记号或代码，如 -99。有多个时可重复使用。none 表示其余数字都是真实的值。
cli-placeholder = { $word ->
    [ASAP_FILE] ASAP文件
    [ESSAYS] 作文文件夹
    [FILE] 文件
    [REASON] 原因
    [SCORE_SHEET] 成绩表
   *[other] { $word }
  }
