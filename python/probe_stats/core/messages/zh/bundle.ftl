bundle-help-out = 要写入的文件。  [默认：results/bundle.zip]
bundle-wrote = 发表复现包时请附上这个 SHA-256：{ $sha256 }
bundle-file = 复现包（{ $n } 个文件）
bundle-not-zip = 文件名 { $file } 必须以 .zip 结尾。
bundle-holds-key = { $file } 含有 { $variable } 中的 API 密钥，因此没有生成复现包。
    请从该文件中删去密钥，再重新运行。
bundle-readme = 这是一项 probe-stats 研究的复现包。请打开 results/report.html 阅读报告。
    每个文件和每一列的含义见 CODEBOOK.txt，引用信息见 CITATION.cff。

    检查文件并重新算出所有数字：probe-stats verify 本文件.zip
    同时重算评分校验的 QWK：    再加上 --asap training_set_rel3.tsv
    与你自己的研究比较：        probe-stats compare 本文件.zip 你的研究
    解压后只检查文件：          sha256sum -c SHA256SUMS
    只用 R 重新拟合绝对分数：   Rscript results/replicate.R

    作文以中性代号表示，核对者以编号表示，各人的备注均未收入。
    不能公开的文本以 [withheld sha256:...] 代替，持有该文本的人可以用哈希值比对。
    可能被猜出的内容以 [withheld hmac:...] 代替，其密钥由作者保管。
bundle-readme-registered = results/preregistration.md 是根据 registration.json 用代号重新写出的。
bundle-help-author = 写入 CITATION.cff 的作者。可重复使用。
bundle-not-open = 研究方案要求公开文本和原始回复。如需收入，请把作文标为可以公开，再重新打包。只有语料的许可协议允许，或作文的作者（未成年人还须其家长）同意时才可以这样做；否则请在论文中说明文本未予公开。
bundle-licence = 复现包没有指定许可协议。请选择一种与作文的使用条款相容的协议，并在发布处注明。
bundle-no-author = CITATION.cff 中的作者是 anonymous（匿名）。如需署名，请填写姓名。
bundle-citation-message = 如使用这些数据，请按以下信息引用。
bundle-citation-abstract = 一项关于作文评审如何对待表面改动的研究的设计、记录和结果，由 probe-stats { $version } 打包。
bundle-help = 分析研究，并连同校验和打包成 zip 文件，供任何人验证。

    作文以中性代号出现。正文和评审的回复默认不公开，除非用 `corpus import --publishable` 导入。命令会先列出将要公开的自由文本，在终端中还会请你确认。
bundle-help-yes = 不询问，直接写入文件。
bundle-readme-withheld = { $essays } 篇作文中有 { $withheld } 篇的原文、扰动文本和评审的回复未予公开。
    因此结果可以重新算出，但这些作文无法重新评分。
bundle-open = 复现包含有全部 { $essays } 篇作文的文本。
bundle-text = 复现包将包含下列自由文本。请确认其中没有任何人的姓名，也没有需要保密的内容。
bundle-text-title = 标题：
bundle-text-sources = 作文来源：
bundle-text-reasons = 方案偏离的原因：
bundle-text-names = 评审和条件的名称与设置：
bundle-text-models = 模型及其指纹：
bundle-text-file = { $file } 中改动或新增的内容：
bundle-text-line = {"  "}{ $text }
bundle-text-more = ……还有 { $n } 行，请打开文件查看。
bundle-text-essays = { $n } 篇可公开作文的全文，连同标题、写作要求、扰动文本和评审的回复（下列编号不公开）：
bundle-confirm = 写入复现包吗？
bundle-withheld = （未公开）
bundle-no-source = 记录中的作文来源可能是文件名，因此没有收入。如需注明来源，请填写来源后重新导入。
bundle-cannot-score = 复现包没有公开其中一些文本，因此无法重新评分。没有发出任何调用。
    请用复现包的设置新建一项研究，并导入你持有正文的作文。
