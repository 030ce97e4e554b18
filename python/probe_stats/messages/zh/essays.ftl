essays-scores-without-folder = --scores 只能用于作文文件夹。表格本身应当包含分数。
essays-id-twice = { $place }：编号 { $id } 重复了（另见 { $first }）。
    请给每篇作文一个不同的编号。
essays-too-long = { $place }：这篇作文超过了 { $limit } 个字符的上限。
essays-too-many = { $name } 超过了 { $limit } 篇作文的上限。
essays-summaries-ignored = 以下各行是合计或平均值，已忽略：{ $ids }。
essays-no-score-advice = 如果这篇作文没有分数，请把单元格留空。
essays-not-json = { $name } 第 { $line } 行不是 JSON 对象。
    JSON Lines 文件的每一行都应是一个完整的 {"{"}"essay": …, "text": …{"}"}。
essays-several-sheets = { $folder } 中有多个分数表：{ $names }。
    请用 --scores 指定一个。
essays-no-documents = { $folder } 中没有 .txt 或 .docx 文件。
essays-files-ignored = 以下文件不是 .txt 或 .docx，已忽略：{ $names }。
essays-no-sheet = 没有找到分数表，请用 --scores 指定。
essays-titles-differ = 有 { $n } 篇作文的标题与 { $name } 中的不同：{ $ids }。已采用作文文件中的标题。请确认这些行的分数确实属于对应的文件。
essays-no-file = { $name } 中的这些作文没有对应的文件：{ $ids }。
    编号必须与文件名相同，开头的 0 也不能少。请改正或删除这些行。
essays-several-rows = { $name } 中 { $ids } 出现在不止一行。
essays-bad-docx = { $name } 不是可以读取的 .docx 文件。请重新保存。
essays-tracked-changes = { $name } 中有尚未处理的修订。请接受或拒绝这些修订，然后保存。
