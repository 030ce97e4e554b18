setup-not-editable = { $name } 不是这项研究的设置或提示词文件。
setup-changed-meanwhile = 在你编辑期间，{ $name } 已在别处被修改，因此没有保存。请先复制你的改动，再重新打开这个文件。
