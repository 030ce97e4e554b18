setup-not-editable = { $name } 不是这项研究的设置或提示词文件。
setup-changed-meanwhile = 在你编辑期间，{ $name } 已在别处被修改，因此没有保存。请先复制你的改动，再重新打开这个文件。
setup-connected = { $name } 已回复，连接正常。
setup-pilot = 为 { $n } 篇作文生成扰动文本，再由各评审评分。
setup-pilot-made = { $total } 篇扰动文本中，可用 { $n } 篇，失败 { $failed } 篇。
setup-power-none = 预实验没有符合当前设计的分数。请重做预实验。
setup-power = 你的样本有 { $n } 篇作文。就最难检出的一项比较而言，检出 0.2 个人工分 SD 的效应的概率是 { $power }；要达到 80%，需要 { $needed } 篇。
