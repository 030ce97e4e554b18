form-bad-checklist = prompts/{ $name }：每一项都要有标题，并带一个不重复的英文键名，例如“## 论点相同（thesis）”。
form-no-score-advice = 如果没有给这篇作文评分，请把单元格留空。
form-bad-seen = { $place }：“以前见过”应填“是”“否”或留空，而不是 { $cell }。
form-is-the-page = { $name } 是网页本身，填写的结果还保存在当时所用的浏览器里。
    请在那个浏览器中打开它，点“保存结果文件”，再导入下载的 .csv 文件。
form-no-code = { $place }填了结果，却没有编号。
    请把结果移到对应编号所在的行，或删除这一行。
form-repeated-codes = 重复的编号：{ $codes }
form-unknown-codes = 不是本研究为这一步发出的编号：{ $codes }
form-bad-codes = { $name } 中有{ $faults }。没有导入任何内容。
    请确认研究和步骤没有弄错：T- 开头的是教师评分，R- 是核对，S- 是抽检。如果编号被改动过，请按发出的表单恢复。
form-approved-edit = { $place }：结论是“通过”，却填了修改后的全文。
    请更改结论，或清空那个单元格。
form-approved-fail = { $place }：结论是“通过”，却填了不符合的项。
    请更改结论，或清空那个单元格。
form-bad-decision = { $place }：结论应为“通过”“修改”或“退回”，而不是 { $cell }。
    如果想以后再决定，请把单元格留空。
form-empty-edit = { $place }：结论是“修改”，但修改后的全文是空的。
form-bad-item = { $place }：核对清单中没有 { $item } 这一项。
    请填序号（如 1,3）或键名 { $keys }。
form-older = 以下各项的结果后来已经改过，因此没有导入：{ $codes }。
    如果这是较早的文件，无需处理。如果要改回这个文件里的结果，请以它为准再导入一次。
form-conflict = { $file } 有 { $n } 个分数与已有的记录冲突，也看不出是对记录的更正：{ $rows }。这个文件的内容都没有导入。
    请确认没有把同一份评分表发给两位教师，并向教师核实。如果以记录为准，请从文件中删去这几行；如果以文件为准，请注明后再导入一次。
form-conflict-row = { $name } 的记录是 { $old }，文件里是 { $new }
form-decision = { KEY($decision) ->
        [approve] “通过”
        [edit] “修改”
        [reject] “退回”
       *[withdraw] “撤销”
    }{ $edit }
form-seen = { $score }（以前见过）
form-one-latest = 只能以一个文件为准。请逐个导入。
form-cut = { $id } 这一行不完整，可能是消息在这里断开了。没有导入任何内容。
    请把断开的两部分接上，或删去这一行。
form-no-answers = { $name } 里没有带编号的结果；只凭顺序，无法确定是哪一篇的。
    请让对方发回页面上“复制文字”得到的内容，或逐行写出编号和分数，如 T-BC2DF3 45。
form-unclear = { $code } 的分数不明确，没有导入任何内容。
    请让这一行只留下编号和一个分数，或删去这一行。
