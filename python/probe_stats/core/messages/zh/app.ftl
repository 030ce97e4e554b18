# The command

app-help = 在浏览器里完成一项研究，从新建到报告。

    DIR 是一项研究，或存放研究的文件夹。默认使用当前文件夹（如果它是一项研究），否则使用用户目录下的 probe-stats-studies。只有本机才能通过显示的地址访问。
app-help-port = 监听的端口；0 表示任选一个空闲端口。  [默认：8642，被占用时任选]
app-help-no-browser = 只显示地址，不打开浏览器。
app-not-installed = 还没有安装网页界面所需的库。请在项目文件夹里运行：pip install ".[app]"
app-port = 无法使用端口 { $port }：{ $cause }。请用 --port 另选一个。
app-address = probe-stats 已启动，地址是 { $address }
app-keep-open = 使用期间请不要关闭这个窗口；按 Ctrl-C 退出。研究保存在 { $folder }
app-ending = 正在退出。已发出的调用已经计费，再等几秒钟接收它们的回复。

# Refusals

app-forbidden = 请用 probe-stats 窗口里显示的完整地址打开。每次启动，地址都会改变。
app-no-study = 找不到这项研究，它可能已被移动或改名。
app-no-page = 找不到这个页面或文件。
app-failed = probe-stats 自身出了错。已有的记录不受影响，详情见它的窗口。
app-too-large = 一次上传的内容太多了，上限是 { $size } MB、{ $files } 个文件。
app-busy = 有一个步骤正在运行。请等它结束，或先停止它。
app-stale-form = 这个页面已经过时，请从步骤列表重新打开。
app-not-a-number = “{ $field }”应当填数字。
app-not-a-count = “{ $field }”应当填正整数。
app-over-sample = 样本只有 { $n } 篇作文，教师评的不能多于这个数。
app-no-file = 请先选择文件。
app-file-name = 文件名 { $name } 无法使用，请给文件改名。
app-no-asap = 请先在“评分校验”页面添加 ASAP 文件。
app-not-asap = { $name } 不是 ASAP 的带分作文文件。请选择 training_set_rel3.tsv；如果下载到的是压缩包，请先解压。
app-key-garbled = 这不像 API 密钥：里面有空格或密钥不会有的字符。请重新复制。
app-key-misplaced = 填写的内容里含有 API 密钥，因此没有保存。密钥只能填在“API 密钥”一栏。
app-key-shared = study.toml 里不同服务器上的模型共用变量 { $variable }，因此没有发出密钥。请给每个服务器单独设置 api_key_env。

# Every page

app-title-overview = 研究总览
app-title-fallback = 备用方案
app-title-edit = 编辑文件
app-task-demo = 运行演示
app-task-test = 测试连接
app-task-gate = 评分校验
app-task-pilot = 预实验
app-task-power = 估算样本量
app-task-variants = 生成扰动文本
app-task-score = 模型评分
app-task-analyze = 生成报告
app-task-bundle = 生成复现包
app-task-elsewhere = 另一个窗口或之前启动的步骤正在调用模型
app-next = 下一步
app-or = 或者
app-spent = 已花费
app-unconfirmed = 另有未经服务器确认的花费，也计入上限：最多
app-labelled = { $label }：{ $text }
app-folder = 保存位置：{ $folder }
app-save = 保存
app-saved = 已保存。
app-mended = 已保存。现在请重新开始这一步。
app-mend = { $setting ->
    [timeout] 改为每次等待 { $value } 秒
    [concurrency] 改为同时调用 { $value } 次
    [max_tokens] 放宽到 { $value } 个 token
    [restart] 让这个评审从头开始
    [human_sd] 把人工分 SD 改为 { $value }
    *[other] 改回 { $value }
    }
app-cancel = 取消
app-details = 查看详细表格
app-go-home = 回到首页
app-choose-files = 选择文件
app-choose-folder = 选择文件夹
app-working = 正在进行……
app-progress = 已完成 { $finished }/{ $total }，失败 { $failed }。
app-quiet = 已有 { $seconds } 秒没有收到回复。可以继续等，也可以先停止，稍后再做剩下的部分。
app-stop = 停止
app-may-close = 关掉这个网页不影响运行。
app-stopping = 正在停止，再等几秒钟，接收已发出的调用的回复。
app-stopped = 已停止。已完成的部分都已保存，再次开始时只做剩下的部分。
app-died = 这一步没有做完就意外结束了。已记录的部分都已保存，再次开始时只做剩下的部分。
app-lost = 连不上 probe-stats。如果它的窗口被关掉了，请重新启动，再继续这一步。已记录的部分都已保存。
app-ended = 这一步已经结束，点此查看结果。
app-quote = { $task }：预计花费 { $price } { $currency }
app-quote-safe = 随时可以停止；已记录的回复不会重复付费。
app-pay = 确认并开始

# Fields

app-field-title = 研究名称
app-field-essays = 作文的语言
app-field-cap = 预算上限
app-field-top = 作文满分
app-field-key = API 密钥
app-field-model = 模型名称
app-field-base_url = 服务器地址
app-field-input = 输入价格（元/百万 token）
app-field-output = 输出价格（元/百万 token）
app-field-task_text = 作文题（用于文件里没有写明作文题的作文；评审和教师会看到）
app-field-human_low = 人工分的最低分
app-field-human_scale = 人工分的满分
app-field-column_essay = 编号所在的列
app-field-column_text = 正文所在的列
app-field-column_title = 标题所在的列
app-field-column_task = 作文题所在的列
app-field-column_human = 人工分所在的列
app-field-sheet = 工作表
app-field-source = 作文的来源（会写进报告）
app-field-n = 篇数
app-field-teachers = 教师人数
app-field-pasted = 或者粘贴对方发回的文字
app-field-reason = 原因
app-field-keep = 保留的评审
app-field-language = 报告的语言
app-field-author = 引用信息里的研究作者，每行一位（不填则为匿名）
app-field-agreed = 费用
app-field-value = 数值

# Home

app-home-lead = 这里会一步步带你从作文做到报告。它只在这台电脑上运行，只有调用模型时才联网。
app-home-studies = 继续研究
app-home-demo = 先看演示
app-home-demo-about = 用 12 篇模型写的作文和模拟评审跑完一项小研究。不需要密钥，不花钱，大约一分钟。
app-home-demo-run = 运行演示
app-home-new = 新建研究
app-home-new-start = 新建
app-home-needs = 完整的研究需要准备什么
app-home-needs-list = 大约 130 篇议论文（Word 或 Excel），最好带人工分：100 篇作样本，其余用于预实验和候补。
    两个模型的 API 密钥，账户里有几十元余额。
    ASAP 英文作文数据，用来检验模型会不会评分。
    几个小时的核对时间，以及两位参加盲评的语文教师。

# Overview

app-schedule = 研究方案的进度表（现在是第 { $week } 周）
app-deviations = 已记录的方案偏离

# Models and budget

app-setup-lead = 选择给作文评分和改写作文的模型。每次调用由服务商从你的账户里扣费。
app-do-key = 请填写 { $names } 的 API 密钥。
app-judges = 评审
app-judges-about = 研究方案要求至少两个评审，最好来自不同的服务商。
app-rewriter = 改写模型
app-rewriter-about = 负责扩写、压缩和加成语。与评审用同一家服务商时，不必再填密钥。
app-provider = { $provider ->
    [qwen] 通义千问（阿里云百炼）
    [zhipu] 智谱 GLM
    [deepseek] DeepSeek
    [openai-compatible] 其他服务器
    [simulated] 模拟评审
    *[other] { $provider }
    }
app-add = 添加：{ $provider }
app-change = 修改密钥、模型或价格
app-remove = 移除
app-remove-ask = 移除这个模型吗？已记录的调用会保留。
app-model-saved = 已保存 { $name }。接下来请测试连接。
app-model-hint = 预填的模型和价格是 2026 年 12 月的。预算按这里的价格计算，请到服务商网站核对。
app-address-hint = 须兼容 OpenAI 的对话接口，地址通常以 /v1 结尾。
app-key-where = 获取密钥：注册服务商账号（可能需要实名认证，可请家长或老师帮忙），少量充值，然后创建 API Key：
app-key-hint = 密钥能花你账户里的钱，不要给别人看。它不会存进研究文件夹。留空则沿用本研究里为这个服务器填过的密钥。
app-key-remember = 把密钥记在本机的凭据管理器里（公用电脑不要勾选）
app-key-state = { KEY($state) ->
    [missing] 还没有密钥，请在下面粘贴。
    [memory] 密钥已填写，退出 probe-stats 后需要重填。
    [keyring] 密钥已记在本机的凭据管理器里。
    [environment] 密钥来自环境变量。
    *[other] 不使用密钥。
    }
app-key-forget = 清除密钥
app-key-forgotten = 密钥已清除。
app-no-keyring = 这台电脑上没有可用的凭据管理器，密钥只保留到退出 probe-stats 为止。
app-test = 测试连接（一次很小的付费调用）
app-test-again = { $refusal }改好之后，请再测试一次连接。
app-cost = 研究要花多少钱
app-cost-total = 按 { $n } 篇作文估算，整项研究约需 { $total } { $currency }。
app-cost-parts = 评分校验 { $gate }，改写 { $rewriting }，评分 { $scoring }。这只是粗估，不含预实验和候补作文。每一步付费之前都会给出更准确的数字并请你确认；达到预算上限会自动停止。
app-cost-unknown = 添加评审和改写模型后，这里会给出估算。达到预算上限会自动停止。
app-registered-already = 研究已经预注册。更换模型、满分或评分标准都要登记修订；密钥、价格和预算可以随时修改。
app-edit-rubric = 查看或修改评分标准
app-edit-settings = 全部设置（study.toml）
app-edit-prompt = 修改评分提示词
app-edit-lead = 保存之前会先检查有没有写错。预注册之后的改动需要登记修订。
app-other-files = 其他设置和提示词

# Essays

app-essays-lead = 添加学生的作文。保存之前，你可以先看到每一篇读出来的样子。
app-drop-essays = 把 Word 文件、文件夹或 Excel 表格拖到这里
app-essays-how = Word（.docx）：一篇一个文件，第一行是标题。文件名就是作文编号，请用数字，不要用学生姓名。
    它们的分数：做一张有“编号”（即文件名）和“分数”两列的 Excel 表，和作文一起或以后再拖进来，可以每班一张。
    Excel：一篇一行，表头写“编号”“标题”“正文”“分数”。
app-read-lead = 现在还没有保存。请点开下面的作文，确认读得对，再导入。
app-would-import = 导入后：{ $counts }
app-human-scale-hint = 如果人工分就是按本研究的 { $low }–{ $top } 分打的，这两栏不用填。
app-publishable = 允许公开这些作文的全文（须经作者及其家长同意，或许可协议允许）
app-replace-essays = 编号已经存在时，用新的正文替换旧的
app-columns = 指定列名、工作表或来源
app-read-again = 按这些设置重新读取
app-import = 导入
app-essays-read = 读到的作文（{ $n } 篇）
app-essays-open = { $total } 篇中有 { $n } 篇允许在复现包里公开。
app-essays-withhold = 全部不公开
app-essays-publish = 全部允许公开
app-essays-change = 点开一篇作文，可以更正它的编号、标题或人工分。要更正很多分数，在上面添加新的分数表即可。
app-essay-facts = { $length } { $language ->
    [zh] 字
    *[en] 词
    } · 人工分 { $score }
app-flag = { $flag ->
    [empty] 空白
    [short] 过短
    [duplicate] 重复：
    [near-duplicate] 近似重复：
    *[other] { $flag }
    }
app-task-of-essay = 作文题

# Gate

app-gate-lead = 先证明评审会给作文评分：让它给公开的 ASAP 英文作文打分，再与人工分比较。
app-asap = 添加 ASAP 文件
app-asap-again = 更换 ASAP 文件
app-asap-where = 登录 Kaggle，接受比赛规则，下载 training_set_rel3.tsv（如果是压缩包，请先解压）：
app-drop-asap = 把 training_set_rel3.tsv 拖到这里
app-asap-kept = 已读取并保存 ASAP 文件。
app-gate-try = 先试一试（{ $n } 篇）
app-gate-take = 正式校验（{ $n } 篇）
app-gate-advice = 每次正式校验都会写进报告；试做不会，可以用它来调整提示词。
app-gate-rule = QWK 衡量与人工分的一致程度：1 是完全一致，0 相当于乱猜。比已发表的参照值低不超过 0.05 即为通过。

# Pilot

app-pilot-lead = 先拿少量作文把改写和评分试一遍，及早发现问题，也看看手头的作文够不够。这一步可以跳过。
app-pilot-run = 查看费用
app-pilot-apart = 请在请教师评参考分之前做。预实验和样本不会用同一篇作文：抽样时会避开预实验用过的，冻结之后的预实验只用样本以外的。再做一次预实验，结果会与之前的合并。
app-power-about = 预实验已有分数，可以据此估算：要检出 0.2 个人工分 SD 的效应，需要多少篇作文。

# Freeze

app-freeze-lead = 随机抽出参加研究的作文，并把名单固定下来，以表明作文不是看了结果才挑的。
app-freeze-size = 不填则为 { $n } 篇。
app-keep-pilot = 参加过预实验的作文也参加抽样（预注册里会写明）
app-keep-human-sd = 人工分 SD 保持不变
app-draw-again = 重新抽样，替换已冻结的样本
app-freeze-again = 再次冻结
app-reference = 没有人工分？请教师评参考分
app-reference-about = 效应的大小以人工分的离散程度为尺度。如果作文没有人工分，或只有几个等级，就先请教师给原文评分：发出评分表，导入收回的分数，然后再冻结。

# Variants

app-variants-lead = 在内容不变的前提下，给每篇作文分别做几种表面改动。其中一部分还会用提示词 B 再改写一遍，用来检验结果是否稳健。
app-variants-header = 扰动|可用|失败|退回|未生成
app-called-up = 因为有文本失败或被退回，{ $n } 篇候补作文已递补进样本。它们的扰动文本同样要生成和核对。
app-variants-redo = 重新生成失败和退回的文本
app-variants-why = 查看失败的原因
app-variants-text = 得到的文字
app-variants-import = 导入在别处生成的扰动文本
app-drop-variants = 把有 essay、condition、text 三列的表格拖到这里
app-replace-variants = 替换已有的扰动文本

# Review

app-review-lead = 每篇扰动文本都要由人确认“只改了表面，没改内容”，通过的才会送去评分。核对结果会随时自动保存。
app-review-open = 开始核对（待核对 { $n } 篇）
app-review-all = 修改之前的结论
app-review-download = 生成核对页面
app-review-elsewhere = 请别人离线核对
app-review-unfrozen = 先冻结样本、生成扰动文本，然后再核对。预实验的扰动文本不需要核对。
app-spot-check-about = 请一位教师把部分已通过的文本再核对一遍。抽检页面会显示改动了什么，所以要等这位教师做完盲评再发。
app-spot-check-get = 生成抽检页面
app-rates-header = 扰动|初次核对时被修改或退回
app-results-back = 导入收回的结果
app-drop-results = 把收回的文件拖到这里
app-import-pasted = 导入粘贴的文字
app-pasted-name = 粘贴的文字

# Registration

app-register-lead = 在正式评分之前，把研究设计和判定规则记录在案，以表明规则不是看了结果才定的。
app-design-essays = { $n } 篇作文，分数范围 { $low }–{ $top }；每个评审给每篇文本评 { $repeats } 次
app-design-conditions = 扰动：{ $conditions }
app-design-teachers = { $count } 位教师盲评 { $n } 篇作文，每篇 { $versions } 个版本
app-workload = 调整教师的工作量
app-workload-about = 每位教师要评的篇数是：作文篇数 ×（勾选的扰动数 + 1）。时间不够时，可以只保留扩写和错别字。
app-needs-amendment = 研究已经预注册，改动之后要登记修订。
app-register = 确认并预注册
app-register-early = 前面还有步骤没有做完，建议先做完再预注册：预注册之后再换模型或改提示词，都会记为方案偏离。
app-register-ask = 预注册之后，对设计的任何改动都会记录在案并写进报告。现在预注册吗？
app-register-download = 下载预注册文件
app-amend = 登记修订
app-amend-about = 如果设计有改动，或实际做法与计划不同，请写明原因。报告会把它列为方案偏离。

# Scoring

app-score-lead = 各评审按随机顺序给每篇原文和通过核对的扰动文本评分，它们不知道哪篇改动过。
app-score-run = 查看费用并评分
app-score-header = 评审|扰动|有效|失败|未调用

# Teachers

app-teachers-lead = 请教师盲评其中一部分文本，以便比较模型和人。不要告诉教师文章被改动过。
app-forms-out = 发出评分表
app-forms-get = 获取评分表
app-as-latest = 与已有的记录不同时，以这个文件为准
app-forms-how = 每份评分表是一个文件，可以用微信发送。每次只发一轮，各轮相隔几天。教师评完后发回结果文件；手机上无法下载时，也可以发回一段文字。再次获取得到的还是同样的评分表。
app-forms-replace = 重新选取作文，替换已发出的评分表
app-workbook = 用 Excel 表格代替网页
app-teachers-header = 教师|已评|未完成的轮次

# Report and bundle

app-report-lead = 报告按固定规则陈述事实，分析和讨论要由你自己写。生成报告不花钱，每次收到新的分数都可以重新生成。
app-report-old = 这份报告生成之后，记录又有变化。请重新生成。
app-report-open = 打开报告
app-report-word = 下载 Word 版
app-report-tables = 下载表格（Excel）
app-report-figures = 下载图片
app-bundle-lead = 把设置、记录和结果打成一个压缩包，别人凭它可以重新算出每个数字。包里不含 API 密钥。
app-bundle-withheld = 研究方案要求公开作文全文和模型的原始回复，但 { $total } 篇作文中有 { $n } 篇没有标为可公开，复现包会隐去它们的正文和评审的回复。如果许可协议允许，或作者（未成年人还须其家长）同意，请在作文列表里设为允许公开。
app-bundle-download = 下载复现包
app-bundle-old = 这个复现包生成之后，记录或报告又有变化。请重新生成。

# Fallbacks

app-fallback-lead = 某一步行不通时，研究方案规定了备用做法。采用备用方案会记为方案偏离。
app-fallback-english = 找不到带人工分的中文作文
app-fallback-english-about = 用同样的评审和预算，在 ASAP 英文作文上另建一项主研究；本研究缩为由教师评分的 60 篇。请先在“评分校验”页面添加 ASAP 文件。
app-fallback-pairwise = 评审始终通不过评分校验
app-fallback-pairwise-about = 评审不再打分，改为比较扰动文本和原文哪篇更好。结果是胜率，因此不再检验 H1 和 H2。
app-fallback-budget = 预算已用去一半以上
app-fallback-budget-about = 只保留一个评审，每篇文本只评两次。请在看到任何效应之前选定评审。
app-fallback-take = 采用这个备用方案
app-fallback-ask = 这会记为方案偏离，记录不能删除。继续吗？

# Names and marks

app-held = 有 { $n } 篇作文似乎带有姓名、班级或教师批阅文字，处理之前不会交给评审。属于作文本身的请先点“保留”，再删去其余的。
app-held-header = 作文|文字|
app-held-remove = 删去下列全部文字
app-held-keep = 保留
app-held-tag = 有姓名或批阅文字
app-keep-asides = 让评审看到像是姓名或教师评分的文字
app-open-english = 请从首页打开英文研究。
app-field-by = 学生分组所在的列，用来比较各组（可不填）
app-field-most_essays = 最多使用多少篇作文
app-field-prompt = 另一份评分标准，用来与第一份比较（可不填）
app-field-id = 编号
app-field-essay_title = 标题
app-field-human_score = 人工分
app-field-set = 只导入这个题组（ASAP）
app-none-chosen = 请先在列表里勾选作文。
app-essays-choose-all = 全选
app-essays-remove = 移除勾选的作文
app-essays-remove-ask = 移除勾选的作文吗？以后可以重新导入。
app-essays-from-sample = 即使在已冻结的样本中也移除
app-files-gone = probe-stats 退出时没有保留这些文件。请点“取消”，再重新选择文件。
