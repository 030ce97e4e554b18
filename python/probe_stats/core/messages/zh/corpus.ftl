corpus-help = 导入、更正或移除作文，冻结样本。
corpus-import-help = 把 PATH 里的作文加入研究。

    PATH 可以是 CSV、TSV、xlsx 或 JSON Lines 文件，也可以是一篇 .txt 或 .docx 作文，或存放这类文件并附有分数表的文件夹。单独导入分数表，可以更正已有作文的分数。常见的中英文列名会自动识别。
corpus-import-help-essay = 作文编号所在的列。
corpus-import-help-text = 正文所在的列。
corpus-import-help-title = 标题所在的列。
corpus-import-help-task = 写作任务所在的列。
corpus-import-help-human = 人工分所在的列。
corpus-import-help-human-scale = 人工分的分数范围。  [默认：研究的分数范围；ASAP 用它自己的]
corpus-import-help-task-text = 给没有写作任务的作文补上的任务。
corpus-import-help-scores = 与作文文件夹配套的分数表。
corpus-import-help-sheet = 工作簿里的工作表。
corpus-import-help-set = 只导入 ASAP 文件里的这个 essay_set。
corpus-import-help-source = 作文的来源，会写进报告。
corpus-import-help-publishable = 复现包里是否可以包含正文。每次导入都要注明，否则视为撤回。
corpus-import-help-replace = 允许用新的正文替换已有编号的作文。
corpus-freeze-help = 按人工分分层、用随机种子抽取样本，并连同人工分 SD 一起冻结。
corpus-freeze-help-n = 抽取多少篇作文。  [默认：100 篇，不足则全部]
corpus-freeze-help-replace = 重新抽样，替换已冻结的样本。
corpus-freeze-help-keep-pilot = 允许抽到预实验用过的作文。
corpus-freeze-help-keep-human-sd = 改动分数范围之后，确认 study.toml 里的 human_sd 仍然正确。
corpus-imported = 共 { $total } 篇作文：新增 { $added } 篇，更新 { $updated } 篇，未变 { $unchanged } 篇。{ $scored } 篇有人工分。
corpus-flagged = 标记为{ $kind ->
    [empty] 空白
    [short] 过短
    [duplicate] 重复
    *[other] 近似重复
    }（{ $n } 篇）：{ $essays }
corpus-withdrawn = 有 { $n } 篇作文不再可公开。此前生成的报告和复现包请勿再传给别人，请重新生成。
corpus-withheld = 复现包不会包含这些正文，除非你把它们设为允许公开。
corpus-scale-order = 人工分的范围应先写最低分，再写最高分。
corpus-which-scale = { $place }：这是一个新的人工分，而导入其他分数之后，研究的分数范围已改为 { $scale }。
    请说明这个文件的分数范围。
corpus-outside = { $place }：人工分 { $score } 超出了分数范围 { $scale }。
    请改正这个分数，或说明语料自己的分数范围。
corpus-no-such-set = { $file } 里没有第 { $set } 题组的作文。其中的题组有 { $sets }。
corpus-no-sets = { $file } 里没有第 { $set } 题组的作文：它没有 essay_set 列。
corpus-twin = { $place }：编号 { $name } 与研究中已有的 { $twin } 只有大小写、全半角或空格的差别。
    如果是同一篇作文，请统一写法；如果不是，请给其中一篇改名。
corpus-id-taken = { $place }：研究中编号 { $name } 下已有另一篇正文。
    请给这篇作文另起编号，或替换旧的正文；替换后要重新生成它的扰动文本。
corpus-scale-kept = 除非另行说明，分数会沿用第一次导入时的分数范围。
corpus-several-sets = 题组 { $sets } 的写作任务和分数范围各不相同。一项研究通常只用一个题组；完整的 ASAP 文件用于评分校验。
corpus-not-in-sample = 样本已经冻结，新导入的作文不在其中。
corpus-freeze-again = 人工分有改动。请再冻结一次样本。
corpus-low-scores = 人工分只在 { $low } 至 { $high } 之间，可能不是按本研究的分数范围 { $scale } 打的。
    请给出它们的分数范围；即使就是 { $min }–{ $max }，也请写上。
corpus-is-chinese = 这些作文是中文的，但这项研究用的是英文作文：{ $essays }。
    请去掉它们，或另建一项中文作文的研究。
corpus-is-not-chinese = 这些作文不是中文的，但这项研究用的是中文作文：{ $essays }。
    请去掉它们，或另建一项英文作文的研究。ASAP 文件用于评分校验。
corpus-misread = { $essays } 中的标点成了乱码（如 don¡¯t 或 don抰），说明文件的编码没有识别对。
    请另存为 UTF-8、.xlsx 或 .docx；如果文件里仍有这样的乱码，请改正。
corpus-garbled = { $essays } 里有些字符在导入之前就已丢失（�）。
corpus-repaired-radicals = { $essays } 中有形似汉字的部首字符（常见于从 PDF 复制的文字），已改为普通汉字。
corpus-repaired-spaces = 已删去 { $essays } 中汉字之间的空格。
corpus-line-name = { $essays } 中有像是作者身份的文字：{ $line }。导入后，这些作文暂不使用，直到你删去或保留这些文字。
corpus-line-mark = { $essays } 中有像是教师分数或评语的文字：{ $line }。导入后，这些作文暂不使用，直到你删去或保留这些文字。
corpus-corrected = 已更正 { $n } 篇作文的人工分：{ $changes }。
corpus-references-hold = 分析不会使用 { $essays } 更正后的分数，因为冻结样本时采用的是教师的参考分。
corpus-empty-score = 本次导入没有给出 { $essays } 的分数，因此保留已有的分数。
corpus-copy-scored = 研究中已有 { $essays } 的正文，但编号和分数不同，原分数保持不变。要更正分数，请使用研究中已有的编号。
corpus-amend = 样本现在与预注册不同。请把这项改动记为修订。
corpus-freeze-help-reserve = 另留多少篇候补作文，在扰动文本失败或被退回时递补。  [默认：--n 的五分之一]
corpus-clean-help = 列出作文里的姓名、班级和教师批阅文字，并删去或保留它们。

    处理之前，评审不会看到这些作文。写上作文编号，就只处理这几篇。
corpus-clean-help-remove = 从作文中删去列出的文字。
corpus-clean-help-keep = 这些文字是作文的一部分，可以给评审看。
corpus-repaired-traditional = 已把 { $essays } 中的繁体字转为简体字。
corpus-repaired-wrapped = 已把 { $essays } 中在句子中间断开的行接成段落。
corpus-unrepaired = 研究中已有的 { $essays } 含有繁体字、断行、多余的空格或形似汉字的部首，计数会偏低。重新导入并替换旧的正文即可修复。
corpus-edit-help = 更正一篇作文的编号、标题或人工分，或设置作文是否可以公开。
corpus-edit-help-id = 新的编号。
corpus-edit-help-title = 新的标题。
corpus-edit-help-human-score = 新的人工分，分数范围与原来的相同。
corpus-edit-help-publishable = 复现包里是否可以包含正文。不写编号，则对全部作文生效。
corpus-edit-what = 请指定一篇作文，以及它新的编号、标题或人工分。只有“是否可以公开”能一次为多篇设置。
corpus-remove-help = 把作文移出研究。重新导入即可恢复。
corpus-remove-help-from-sample = 即使作文在已冻结的样本中也移除。预注册之后，这需要记为修订。
corpus-removed = 已移除 { $essays }。重新导入即可恢复。
corpus-edited = 已修改 { $n } 篇作文。
corpus-in-sample = { $essays } 在已冻结的样本中，因此没有移除。可以把它们从样本中去掉；如果已经预注册，报告会把这列为偏离。
corpus-sample-emptied = 这样冻结的样本里就不足 2 篇作文了。请先导入别的作文并重新抽样。
corpus-edit-id-taken = 编号 { $name } 为空，或已被另一篇作文使用。没有做任何修改。
corpus-edit-id-used = 编号 { $name } 已用于样本、扰动文本或教师评分表，不能再改。报告和复现包里只会出现它的代号。没有做任何修改。
corpus-edit-outside = 人工分 { $score } 超出了这篇作文的分数范围 { $scale }。没有做任何修改。
