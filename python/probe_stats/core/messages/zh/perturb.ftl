perturb-help = 为已冻结的样本生成扰动文本；样本尚未冻结时，则为全部作文生成。

    错别字、拼写错误和模板化开头不需要 API 密钥。可以随时停止，下次运行只生成还缺的部分。
perturb-help-conditions = 只生成这些条件。  [默认：全部]
perturb-help-prompt-set = 提示词 B 会把已冻结样本中的一部分再改写一次，用于稳健性检验。
perturb-help-redo = 同时重新生成失败的和被退回的扰动文本。
perturb-help-n = 只用 N 篇作文，供预实验使用。
perturb-no-conditions = --conditions 后面没有写任何条件。
perturb-forecast = 待生成：脚本 { $scripted } 篇，改写模型 { $rewrites } 篇。
perturb-likely-cost = 按每次改写都一次达标计算，预计共需 { $cost } { $currency }。剂量未达标的文本会重新请求，最多 { $retries } 次。
perturb-dry-run = { $spent }这次没有生成文本，也没有发出调用。
perturb-made = 本次运行生成了 { $n } 篇扰动文本。{ $spent }
perturb-redo = 可以重新生成失败和被退回的扰动文本。
perturb-unanswered = 有 { $n } 篇扰动文本服务器没有答复（{ $causes }）。重新开始这一步即可再次请求。
perturb-blocked = 有 { $n } 篇扰动文本需要改写模型。{ $cause }
perturb-no-rewriter = 这项研究没有改写模型。请添加一个（设置项与评审相同），或导入在别处生成的文本。
perturb-no-essays = 研究里还没有作文。请先导入。
perturb-b-unfrozen = 提示词 B 改写的是已冻结样本中的一部分。请先冻结样本。
perturb-b-scripted = 提示词 B 只用于由改写模型生成的条件，而这些条件由脚本生成，或者用的是你自己的提示词。
perturb-cut-short = 回复被截断了。
perturb-no-text = 服务商没有返回文本（{ $cause }）。
perturb-no-other-typos = 错别字表里已没有其他适合这篇作文的错别字。
perturb-few-typos = 错别字表里适合这篇作文的错别字太少。
perturb-no-opening = 所有模板化开头都已在这篇作文上试过。
perturb-reserves = 也可以用候补作文递补：为递补的 { $n } 篇作文生成扰动文本。
perturb-pilot-next = 让评审给预实验的作文评分。
