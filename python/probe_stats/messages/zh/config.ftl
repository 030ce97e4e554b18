config-not-toml = { $file } 不是有效的 TOML 文件：{ $cause }。
config-wide-space = 这一行里有全角空格或不换行空格，请换成普通的半角空格。
config-wide-mark = TOML 里的标点和数字必须是半角的，不能用 { $mark }。
config-newer = { $file } 的格式版本是 { $format }，需要更新版本的 probe-stats。
config-mistake = { $file } 中的 { $key }：{ $what }。
config-required = 必须填写这一项
config-unknown-key = 没有这个设置项。这里可以写：{ $allowed }
config-one-of = 应为 { $allowed } 之一，而不是 { $given }
config-table = 应写成表的形式，例如 {"{"} key = value {"}"}
config-invalid = { $rule }，而不是 { $given }
config-no-quotes = { $given }（数字不要加引号）
config-rule-greater_than = 应大于 { $limit }
config-rule-greater_than_equal = 应不小于 { $limit }
config-rule-less_than_equal = 应不大于 { $limit }
config-rule-literal_error = 应为 { $limit }
config-rule-int = 应为整数
config-rule-float = 应为数字
config-rule-string = 应为加引号的文字
config-rule-bool = 应为 true 或 false
config-rule-list = 应为用方括号括起来的列表
config-name-taken = 名称 { $name } 已被占用，请换一个
config-name-unusable = 名称 { $name } 不能为空，不能含有 @ 或逗号，首尾也不能有空格
config-scale-order = min 必须小于 max
config-key-variable = 请填写环境变量的名称（例如 MY_KEY），不要填写密钥本身
config-url = 应为形如 http://127.0.0.1:8000/v1 的地址
config-url-secret = 地址里不能带密码或 ? 参数。API 密钥请用 api_key_env 指定
config-url-end = 请去掉地址末尾的 /chat/completions
config-price = 计算预算需要每百万 token 的价格，例如 price = {"{"} input = 2, output = 8 {"}"}。免费的服务器请填 0
config-our-field = 这个字段由 probe-stats 自动设置，请删去
config-not-taken = { $provider } 不接受这个设置项。这里可以写：{ $allowed }
config-ratio = 应小于 0.95 或大于 1.05。如果要保持篇幅不变，请改用 "paraphrase"
config-no-judge = study.toml 里还没有评审。请在 [judges.名称] 下添加一个。
config-no-such-judge = study.toml 里没有评审 { $name }。现有的评审是：{ $known }。
config-no-such-condition = study.toml 里没有条件 { $name }。现有的条件是：{ $known }。
config-kind-language = study.toml 中的 conditions.{ $name }.kind：当 language = { $language } 时，应为 { $allowed } 之一，而不是 { $given }。
config-no-lexicon = study.toml 中的 text.idiom_lexicon：研究文件夹里没有文件 { $name }。
