clean-held = 有 { $n } 篇作文带有姓名、班级或教师批阅文字，暂不使用：{ $essays }。
    请查看，并删去或保留这些文字。
clean-none = 没有待处理的姓名、班级或教师批阅文字。
clean-found = 有 { $n } 篇作文因为这些文字暂不使用。如果其中有作文本身的内容，请先保留，再删去其余的。
clean-removed = 已从 { $n } 篇作文中删去。你的原始文件没有改动。
clean-kept = 已在 { $n } 篇作文中保留，评审会看到这些文字。
clean-remake = 已冻结的作文如果正文有改动，它的扰动文本需要重新生成。
clean-both = --remove 和 --keep 只能选一个。
clean-unknown = 这项研究里没有作文 { $essay }。
