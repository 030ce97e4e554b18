probe-help = 这个评分模型可信吗？让它给 ESSAYS 及其改动过的副本打分，再写出一页结论。

    ESSAYS 是表格或文件夹，与 `corpus import` 相同。不指定评分模型时，检验内置的评分器。发送之前会先显示调用次数和费用。中断后再运行同一条命令即可继续，不会重复付费。
probe-help-out = 存放研究和结论卡的文件夹。
probe-help-url = 兼容 OpenAI 接口的服务器地址。如需密钥，从 PROBE_STATS_API_KEY 读取。
probe-help-model = 模型名称。
probe-help-preset = 代替 --url：qwen、glm、deepseek、ollama 或 llama.cpp。
probe-help-command = 代替 --url：一个评分程序，如 "python grade.py"。
probe-help-price = 每百万输入、输出 token 的价格，单位是元。[默认：预设的价格；本机为 0]
probe-help-scale = 模型评分和人工分的分数范围。[默认：与人工分相同；否则中文 0 60，英文 1 6]
probe-help-rubric = 你自己的评分标准，代替内置的。
probe-help-prompt = 另一份评分标准，或含有 {"{{essay}}"} 的模板，用来与第一份比较。可以多次使用。
probe-help-remedies = 同时试用内置的两种补救提示词：ignore 和 substance。
probe-help-by = 学生分组所在的列，用来比较各组。
probe-help-cuts = 每个较高等级的起始分数。
probe-help-n = 最多使用多少篇作文。[默认：100]
probe-help-repeats = 每篇文本的调用次数。[默认：2]
probe-help-yes = 发送之前不再询问。
probe-settings = 由 `probe-stats probe` 建立的探索性研究。可以修改这些设置后再次运行。
    要把它变成预注册研究，请删去 `exploratory = true` 这一行，再按 `probe-stats status` 的提示去做。
probe-plan = { $judge } 将给 { $total } 篇作文中的 { $n } 篇及其改动过的副本打分，分数范围 { $scale }，每篇 { $repeats } 次。
probe-marks = 其中 { $n } 篇有人工分，最低 { $low }，最高 { $high }，按分数范围 { $scale } 理解。
probe-no-marks = 这些作文没有人工分，因此无法判断模型与教师是否一致。
probe-baseline = 没有指定评分模型，由内置评分器代替。它从你的人工分中学习，不是大语言模型。
probe-word-count = 没有指定评分模型，人工分也太少，无法训练内置评分器。它将只按篇幅打分。
probe-removed = 已从 { $n } 篇作文中去掉姓名、班级或教师批阅的文字：{ $words }。你的原文件没有改动。
probe-ask = 发送这些调用吗？
probe-declined = 没有发送任何调用。要发送，请再次运行命令并确认。
probe-one-grader = 评分程序和服务器只能指定一个。评分程序不需要价格。
probe-no-preset = 没有名为 { $given } 的预设。可用的预设有 { $known }。
probe-no-url = 请说明模型在哪里：给出服务器地址，或选用预设 { $known } 之一。
probe-no-model = 请给出模型在其服务器上的名称。
probe-no-price = 不知道 { $model } 的价格，无法控制预算。请给出每百万输入、输出 token 的价格（元）；免费则填 0 和 0。
probe-not-an-address = { $given } 不是服务器地址。地址形如 http://127.0.0.1:8000/v1。
probe-open-quote = 命令里有一个引号没有配对。
probe-other-grader = { $folder } 里已有另一个评分模型 { $judge } 的分数。请给每个模型单独一个文件夹，之后可以比较两者。如果只是服务器地址变了，请在 study.toml 里修改。
probe-takes-no-prompt = { $judge } 不使用提示词，因此无从更换。比较提示词和试用补救提示词需要大语言模型。
probe-no-groups = 列 { $column } 至少要有两个组，每组不少于 { $least } 名学生。
probe-among-essays = { $folder } 在作文文件夹里面，其中的文件会被当成作文读入。请指定它外面的文件夹。
probe-other-study = { $folder } 里是另一项研究，快速检验不能改动它。请指定一个新文件夹。
probe-not-empty = { $folder } 里已有其他文件。请指定一个新的或空的文件夹。
probe-too-few = 快速检验至少需要 { $least } 篇作文。给出的 { $total } 篇中只有 { $n } 篇可用：空白、过短和重复的作文不计。
probe-exploratory = 探索性研究：本研究没有预注册，评审没有经过评分校验，脚本生成的扰动文本也没有人核对。
probe-unregistered = 本研究是探索性的：评分之前没有任何预注册。
probe-not-registered = 本研究是探索性的。要预注册，请先删去 study.toml 里的 `exploratory = true` 这一行。此前的调用将算作预实验。
probe-needs-yes = 将要发送 { $calls } 次调用，预计花费 { $cost } { $currency }。现在还没有发送。加上 yes=True 即可发送。
