register-help = 在评分之前预注册作文、提示词、评审、条件和判定规则。

    此后任何改动都会使研究暂停，直到你用 --amend 记录下来。每份报告都会列出方案偏离。
register-help-amend = 把预注册之后的改动记为方案偏离。
register-made = 已完成第 { $number } 版预注册。
register-holds = { $at } 的第 { $number } 版预注册仍然有效。
register-written = 预注册文件
register-publish = 为了证明日期，请在评分之前公开预注册文件或它的哈希值，或把它发给可以代为保存的人。
register-deviation = 已记录方案偏离：{ $reason }
register-missing = 这项研究还没有预注册。请先预注册。
register-changed = 预注册之后，研究有以下改动：
    { $changes }
    { register-do-amend }
register-change = {"  "}{ $change }
register-do-amend = 请撤销改动，或把它记为修订。
register-no-reason = 修订必须写明原因。
register-nothing-to-amend = 还没有可以修订的预注册。请去掉 --amend 再运行。
register-unknown-condition = study.toml 的 teachers.conditions 应从 { $names } 中选，而不是 { $given }。
register-renamed = { $old } 已改名为 { $new }。旧名称下已有的内容全部保留。
register-few-judges = 研究方案要求两个评审，而这项研究只有 { $n } 个。
register-tie = 扰动 { $names } 与研究方案的剂量 { $dose } 同样接近。请选定用哪一个检验假设：在设置的 [hypotheses] 下添加一行，例如 { $part } = { $name }
register-nearest = 几种剂量中，{ $name } 最接近研究方案的剂量 { $dose }，假设将用它来检验。要换用别的剂量，请在 study.toml 里设置 hypotheses.{ $part }。
register-bad-contrast = study.toml 中有一项计划比较无法使用。
    { $cause }
register-exploratory = 进一步的分析（[questions]）与预注册不同：{ $changes }。新增的分析在报告中会标为探索性。如果评分尚未开始，可作为修订补入预注册。
register-no-pilot = 这项研究没有做预实验就完成了预注册，因此还没有数据表明 { $n } 篇作文对这些评审是否够用。预注册文件里的功效是按假定的标准差算出的。
register-whole-sample = 样本只有 { $n } 篇作文，因此登记的教师盲评篇数是 { $n }，而不是 { $asked }。
