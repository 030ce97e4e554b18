bundle-help = 分析研究，并连同校验和打包成 zip 文件，供任何人验证。

    导入时未标为可公开的文本，一律以哈希值代替。复现包不含 API 密钥和教师姓名。
bundle-help-out = 要写入的文件。  [默认：results/bundle.zip]
bundle-wrote = 已写入 { $path }（{ $files } 个文件）。
    { $essays } 篇作文中有 { $withheld } 篇的文本未予公开。
    发表时请附上这个 SHA-256：{ $sha256 }
bundle-check-names = 作文编号、来源、服务器地址和方案偏离的原因都按你输入的原样收入。请确认其中没有任何人的姓名。
bundle-not-zip = 文件名 { $file } 必须以 .zip 结尾。
bundle-holds-key = { $file } 含有 { $variable } 中的 API 密钥，因此没有生成复现包。
    请从该文件中删去密钥，再重新运行。
bundle-outside = { $file } 不在研究文件夹内。请把它复制进来，修改 study.toml，并把这项改动登记为修订。
bundle-readme = 这是一项 probe-stats 研究的复现包。请打开 results/report.html 阅读报告。

    检查文件并重新算出所有数字：probe-stats verify 本文件.zip
    解压后只检查文件：          sha256sum -c SHA256SUMS
    只用 R 重新拟合绝对分数：   Rscript results/replicate.R

    不能公开的文本以 [withheld sha256:...] 代替，持有该文本的人可以用哈希值比对。
    核对者以编号表示，各人的备注均未收入。
