folder-no-study = { $folder } 不是研究文件夹：里面没有 study.toml。
    请用 --study 指定研究文件夹，或新建一个：probe-stats init 文件夹
folder-damaged = { $name } 已损坏（{ $why }）。请从备份恢复。
folder-old-damaged = { $folder } 由旧版本创建，其中有记录已损坏，无法读取（{ $why }）。请用备份恢复这个文件夹。
folder-lost-essay = essays.jsonl 里找不到已冻结的作文 { $essay }。请从备份恢复这个文件。
folder-busy = 另一个窗口里的 probe-stats 正在修改这项研究，请等它结束后再试。
