run-help = 完成所有不需要人工的步骤，然后说明接下来需要谁做什么。

    它会在预算之内直接冻结、改写、预注册和评分，不再询问，所以预实验要先做。每次收回核对结果或教师评分之后，请再运行一次。
run-help-asap = ASAP 训练集文件，供需要评分校验的评审使用。
run-gate = 评分校验，{ $judge }：{ $reason }
run-frozen = 已冻结 { $n } 篇作文。
run-made = 已用提示词 { $set } 生成 { $n } 篇扰动文本，其中 { $failed } 篇失败。
run-review = 已生成核对页面：{ $path }
run-registered = 已完成预注册：{ $path }
run-scored = 完成调用 { $n } 次，失败 { $failed } 次。
run-forms = 已在 { $folder } 生成 { $n } 份教师评分表
