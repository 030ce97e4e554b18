doctor-at = { $version }，位于 { $path }
doctor-rscript = Rscript，原因：{ $why }
doctor-only-for = 未安装；只有 { $use } 需要它
doctor-old-lme4 = { $version }；`audit` 拟合 ar1() 等协方差结构需要 { $needed }
doctor-missing = 未安装
doctor-agree = lme4 和 statsmodels 的结果一致
doctor-word = { KEY($word) ->
    [ok] 正常
    [optional] 可选
    [broken] 有问题
    [bridge] 调用方式
    [trial-fit] 试拟合
    *[other] { $word }
    }
doctor-help = 检查 R、调用 R 的方式和所需的软件包，并说明如何安装缺少的部分。
