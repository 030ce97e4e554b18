essays-id-twice = { $place }：编号 { $id } 重复了（另见 { $first }）。
    请给每篇作文一个不同的编号。
essays-too-long = { $place }：这篇作文超过了 { $limit } 个字符的上限。
essays-too-many = { $name } 超过了 { $limit } 篇作文的上限。
essays-summaries-ignored = 以下各行是合计或平均值，已忽略：{ $ids }。
essays-no-score-advice = 如果这篇作文没有分数，请把单元格留空。
essays-no-documents = 没有找到作文。请提供 Word（.docx）或 .txt 文件，或者 Excel、CSV 表格。
essays-files-ignored = 以下文件不是 .txt 或 .docx，已忽略：{ $names }。如果其中有作文，请用 Word 另存为 .docx。
essays-no-sheet = 这些文件没有附带分数表。可以补上，或以后请教师评参考分。
essays-titles-differ = 有 { $n } 个分数没有导入，因为分数表中的标题与作文的不同：{ $ids }。如果分数无误，请改正标题后重新导入。
essays-no-file = { $name } 中的这些作文既没有对应的文件，也不在研究中：{ $ids }。
    编号必须与文件名相同，开头的 0 也不能少。请改正或删除这些行。
essays-several-rows = { $name } 中 { $ids } 出现在不止一行。
essays-bad-docx = { $name } 不是可以读取的 .docx 文件。请重新保存。
essays-tracked-changes = { $name } 中有尚未处理的修订。请接受或拒绝这些修订，然后保存。
essays-other-format = { $name } 的格式无法读取，或者设有密码。请另存为不带密码的 .docx 或 .txt。
essays-embedded = { $name } 中嵌入了无法读取的文档。
    请用 Word 打开并保存这个文件，嵌入的部分就会变成普通文字。
essays-one-essay = 已把 { $name } 当作一篇作文读取。如果它是表格，请指定列名。
essays-unknown-part = { $names } 中有无法识别的内容（{ $part }）。请对照原文件核对导入的正文。
essays-word-hidden = { $names } 中的隐藏文字没有导入。
essays-word-placeholder = { $names } 中有尚未填写的内容控件，其提示文字没有导入。
essays-word-picture = { $names } 中的图片、形状或对象没有导入，其中的文字也没有导入。
essays-word-header = { $names } 的页眉或页脚没有导入。
essays-word-footnote = { $names } 中的脚注或尾注没有导入。
essays-word-comment = { $names } 中的批注没有导入。
essays-word-symbol = { $names } 中用符号字体插入的字符没有导入。
essays-word-field = { $names } 中有未保存结果的域，没有导入。请把它改为直接输入的文字。
essays-word-equation = { $names } 中的公式只导入了字符，没有保留排版。
essays-word-numbering = { $names } 中的自动编号格式不常见，导入的编号可能与 Word 显示的不同。
essays-word-table = { $names } 中表格的每个单元格都已作为一个段落导入。
essays-word-text-box = { $names } 中的文本框已导入，放在它所附着的段落之后。请确认位置是否正确。
essays-word-web-page = { $names } 中有嵌入的网页。其中的文字已导入，图片没有导入。请对照原文件核对。
essays-word-pinyin = { $names } 中汉字上方的拼音没有导入。
essays-several-scores = { $name } 中有多个分数列：{ $columns }。
    请指定作文本身的分数所在的列。
essays-shifted = { $place }：{ $id } 这一行的标题是 { $title }，而这是文件 { $of } 的标题，分数可能也错了行。
    请核对并改正各行。如果只是标题有误，请删除标题这一列。
essays-other-titles = 分数表中的标题大多与作文不符（{ $ids }），其中的分数可能属于别的作文。
    请换用正确的分数表。如果只是标题有误，请删除标题这一列。
essays-table-ignored = 有一个表格无法作为分数表读取，已忽略。{ $cause }
essays-sheet-alone = { $name } 被当作分数表读取，但其中的编号（如 { $ids }）都对不上作文。它的列是 { $columns }。
    请先导入作文，或连同作文一起导入。编号必须与文件名相同，开头的 0 也不能少；如果文件名或正文在别的列，请指定那一列。
essays-two-scores = { $place }：{ $id } 的分数与 { $first } 的不同。
    请只提供正确的文件或工作表，或改正这一行。
essays-no-columns = { $name } 中既没有正文列，也没有分数列。现有的列是 { $columns }。
    请指定正确的列，或修改文件里的列名。
essays-archive = { $name } 是压缩包。请先解压，再导入解压出的文件夹。
essays-withheld = 以下作文的正文没有在复现包里公开，因此无法导入：{ $ids }。
