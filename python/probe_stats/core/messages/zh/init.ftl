init-exists = { $folder } 已经是一个研究文件夹。请换一个新的文件夹。
init-help = 在 DIR 中新建一项研究，生成带注释的 study.toml 和提示词。
init-help-language = 作文的语言。
init-started = 已在 { $folder } 中新建研究
init-next = 填写评审和改写模型。
init-then = 然后在该文件夹中导入作文。
init-ignored = 教师评分表编码的对照表，以及含有作文正文的页面。
