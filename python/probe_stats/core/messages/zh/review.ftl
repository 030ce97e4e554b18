review-help = 按清单核对扰动文本。
review-export-help = 把等待核对的扰动文本导出为离线网页或工作簿。
review-export-help-out = 要写入的 .html 或 .xlsx 文件。  [默认：放在研究的 forms/ 里]
review-export-help-conditions = 只导出这些条件。
review-export-help-all = 已有核对结论的扰动文本也一并导出。
review-export-help-spot-check = 从已通过的扰动文本中随机抽取 N 篇，再核对一次。
review-export-help-language = 核对表的语言。  [默认：与研究相同]
review-import-help = 记录 FILES 里的核对结论。FILES 是网页保存的 .csv 文件，或填好的工作簿。
review-import-help-reviewer = 核对人的姓名。  [默认：以文件为准]
review-import-help-as-latest = 与已有的记录不同时，以这个文件为准。
review-import-help-model-labelled = 注明这些结论由模型标注，而非人工核对。
review-rates-help = 显示各条件在自动检查、初次核对和抽检中的失败率。
review-none-approved = 还没有通过核对的扰动文本。
review-none-waiting = 没有等待核对的扰动文本。
review-no-variants = 研究里还没有扰动文本。
review-exported = 有 { $n } 篇扰动文本待核对
review-return-workbook = 工作簿填好后请导入。
review-return-page = 网页会保存一个 .csv 文件，核对完请导入。
review-imported = { $file }：通过 { $approve } 篇，修改 { $edit } 篇，退回 { $reject } 篇；{ $unchanged } 篇此前已有记录，{ $undecided } 篇未核对。
review-waiting = 等待核对：{ $n } 篇。
review-suffix = 文件名 { $file } 应以 .html 或 .xlsx 结尾。
review-exists = { $path } 已经存在，里面可能有核对人填写的内容。请换一个文件名。
review-misses-dose = { $place }：这篇文本的剂量未达标，不能通过。{ $problems }
    请继续修改，或将它退回。
review-spot-check-edit = { $place }：抽检只能通过或退回，不能修改文本。
review-edit-unchanged = { $place }：修改后的全文与扰动文本相同。
    请撤回修改，直接通过。
review-outdated = 以下扰动文本已被替换，对它们的结论已忽略：{ $names }。
review-redo = 可以重新生成被退回的扰动文本。
review-spot-check-rejects = 抽检退回了 { $names }。这会计入报告，但不会撤销原来的通过结论，除非重新核对。
review-no-reason = 以下退回既没有不符合的项，也没有备注：{ $names }。请向核对人问明原因，补填后再导入。
review-edit-aside = { $place }：修改后的文本多了像是姓名或教师评分的文字：{ $words }。
    评审会看到全文。请改写，意见请写在备注里。
review-decided-elsewhere = 有结论已在别的窗口里改过。本页现在显示的是已记录的结论。
review-place = { $name }（{ $row }）
review-refused = 有 { $n } 行没有导入，其余各行已导入。未被接受的修改已存为草稿，可以在核对页面里接着改。
review-conflict = { $row }。如果以文件为准，请注明后再导入一次。
