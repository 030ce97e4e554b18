variants-help = 导入在别处生成的扰动文本。
variants-import-help = 导入 FILE 里的扰动文本，并逐篇检查剂量。

    FILE 可以是 CSV、TSV、xlsx 或 JSON Lines 文件，须有 essay、condition 和 text 三列。剂量未达标的文本会记为失败，修改后重新导入即可。
variants-import-help-essay = 作文编号所在的列。
variants-import-help-condition = 条件所在的列。
variants-import-help-text = 文本所在的列。
variants-import-help-sheet = 工作簿中的工作表。
variants-import-help-replace = 允许用新文本替换已有的可用扰动文本。
variants-imported = 新增 { $added } 篇，其中 { $failed } 篇失败；{ $unchanged } 篇没有变化；{ $empty } 行没有文本。
variants-flagged = 其中 { $n } 篇被自动检查标为需要留意，原因会在核对时显示。
variants-next = 请人核对这些扰动文本。
variants-label-usable = 可用
variants-label-failed = 失败
variants-label-rejected = 退回
variants-label-missing = 未生成
variants-label-length = 篇幅
variants-label-idiom_count = 成语
variants-label-connective_count = 连接词
variants-label-typo_count = 错别字
variants-failed = 失败：{ $essay }，{ $condition }。{ $problems }
variants-more-failed = 另有 { $n } 篇失败。
variants-at = { $place }：{ $what }
variants-too-long = { $essay } 的 { $condition } 扰动文本超过了 { $limit } 个字符的上限。
variants-has-another = { $place }：{ $essay } 已经有另一篇 { $condition } 扰动文本。
    请删去这一行，或替换旧的文本。新文本需要重新核对。
variants-no-such-essay = { $place }：研究里没有作文 { $essay }。现有的编号形如 { $examples }。
variants-other-original = { $place }：{ $essay } 的原文与研究里保存的不一致，它的扰动文本可能是根据别的文本生成的。
variants-second = { $place }：{ $essay } 的 { $condition } 扰动文本出现了两篇（另一篇在 { $first }）。
    请只保留一篇。
variants-aside = { $place }：这篇扰动文本里有像是姓名或教师评分的文字：{ $words }。
    请删除；如果确实要让评审看到，可以保留。
variants-other-language = 这篇扰动文本与原文不是同一种语言。
variants-import-help-keep = 保留像是姓名或教师评分的文字。评审会看到它们。
