demo-help = 用十二篇模型写的作文和两个模拟评审，完整地做一遍研究。

    不需要 API 密钥，也不需要联网。结果写入 DIR，默认为 probe-stats-demo。
demo-not-empty = { $folder } 不是空文件夹。请为演示另选一个新文件夹。
demo-imported = 已导入 { $n } 篇模型写的作文及其改写稿。
demo-frozen = 已冻结样本，并用脚本加上了模板开头和错别字。
demo-reviewed = 已记录 { $n } 条由模型标注的核对结果。
demo-scored = 已完成预注册，并由两个模拟评审评分。
demo-rated = 已记录 { $n } 个由模型标注的分数，代替教师评分。
