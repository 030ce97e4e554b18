paper-help-reported = 论文中印出的数字所组成的表格，用来与重新拟合的结果核对。它的列是 model、term，以及 estimate、SE、df、t、p、interval 中的任意几列。
paper-help-allow-commands = DATA 是 R 脚本时，允许运行它。你能做的事它都能做，请先读一遍。
paper-help-time-limit = 超过这么多秒就停止脚本，并复核已经拟合的模型。[默认：3600]
paper-is-code = { $name } 是代码。要复核它，R 就得运行它，而你能做的事它都能做。
    请先读一遍。如果信得过，请加上：
paper-time-limit = 时间上限必须是大于零的秒数。
paper-against = { $name } 中可能有多个模型，不能都与同一个公式比较。
    请在脚本中用 anova() 比较，或用 saveRDS() 只保存一个拟合结果。
paper-no-fits = 在 { $name } 中没有找到 lmer() 或 glmer() 的拟合结果。
paper-progress = 正在复核 { $n } 个模型……
paper-failed = 脚本没有运行完，在 { $place } 出错：{ $why }。只复核了此前拟合的模型。
paper-late = 脚本没有运行完，运行到 { $place } 时超过了 { $seconds } 秒的时间上限。只复核了此前拟合的模型。
paper-quit = 脚本没有运行完，在 { $place } 退出了 R。只复核了此前拟合的模型。
paper-not-compared = 脚本自己的结果中，只核对了各个拟合结果，以及 anova()、drop1() 和 ranova() 的似然比检验；没有核对它的 F 检验和 Wald 检验（如 car::Anova()）、对比和区间。
paper-no-install = 已跳过脚本中的 install.packages()。
paper-lacks = R 中没有 { $names }，脚本是在缺少它们的情况下运行的。如果脚本需要它们，请安装后再复核。
paper-moved = { $place }：这台电脑上没有 { $asked }，已改用 { $found }（相对于脚本所在的文件夹）。
paper-repeats = { $place } 把同一个公式拟合了 { $n } 次，像是自助法或模拟，因此只复核了前 { $first } 次。要全部复核，请把它们保存为一个列表。
paper-unreadable = 无法读取这个拟合结果（{ $error }）。
paper-unexpected = 复核失败（{ $error }）。
paper-anova-unchecked = 其中一个模型的最大似然没有得到两个引擎的共同确认。
paper-anova-reml = 脚本用 refit = FALSE 比较了 REML 似然，但这只在两个模型都用 REML 且固定效应相同时才成立。正确的检验应当用最大似然法。
paper-verdict = { $name } 中的模型：{ $counts }。{ $changed ->
    [0] 各效应在 5% 水平上的结论都没有改变。
    *[other] 有 { $changed } 个模型在 5% 水平上的结论改变了。
    }
paper-verdict-tests = 似然比检验：{ $counts }。{ $changed ->
    [0] {""}
    *[other] 有 { $changed } 个在 5% 水平上的结论改变了。
    }
paper-counts = { $agree } 个一致，{ $disagree } 个不一致{ $other ->
    [0] {""}
    *[other] ，{ $other } 个无法核验
    }
paper-label-changes-p_value = 复核后的 p
paper-reason = { $model }：{ $reason }
paper-pair = { $smaller } 与 { $larger } 的比较
paper-cause = { KEY($word) ->
    [fit] 重新拟合
    *[clusters] 聚类稳健检验
    }
paper-title-models = 模型
paper-key-models = 差距：拟合的对数似然比最优值低多少。标准误之比：聚类稳健标准误与模型标准误之比的最大值；远大于 1 时，模型可能缺少随机项。
paper-title-stored = 原有数值与最优解处的数值
paper-title-stored-of = { $model }：原有数值与最优解处的数值
paper-title-changes = 在 5% 水平上改变的结论
paper-title-comparisons = 脚本中的似然比检验与最优解处的检验
paper-key-crosses = ! 在 5% 水平上的结论改变了。
paper-title-reported = 未获确认的数字
paper-label-model = 模型
paper-label-place = 位置
paper-label-check = 核验
paper-label-changes = 结论改变的项
paper-label-short_of_optimum = 差距
paper-label-se_ratio = 标准误之比
paper-label-term = 项
paper-label-cause = 原因
paper-label-p_before = 原 p
paper-label-p_value = 正确 p
paper-label-p_value_lme4 = 正确 p
paper-label-p_value_stored = 原 p
paper-label-estimate_stored = 原估计值
paper-label-estimate = 正确估计值
paper-label-se_stored = 原标准误
paper-label-se_lme4 = 正确标准误
paper-label-smaller = 较小模型
paper-label-larger = 较大模型
paper-label-chisq_stored = 原 χ²
paper-label-chisq = 正确 χ²
paper-label-quantity = 数值
paper-label-printed = 论文
paper-label-refit = 重新拟合
paper-no-numbers = { $name } 中没有可核对的数字。除了 term，还需要 estimate、SE、df、t、p、interval 中的至少一列。
paper-other-column = { $name }：无法核对 { $column } 列中的数字。
    请把它改名为 estimate、SE、df、t、p、interval、lower 或 upper，或者删掉这一列。
paper-bad-number = { $place }：无法读取 { $column } 列中的 { $cell }。
    请写成数字（如 -0.25）、界限（如 < .001）或区间（如 [0.1, 0.4]）。
paper-which-model = 有的模型找不到，或名称不唯一。请写成 { $known } 之一。
paper-which-term = 有的项在其模型中找不到。请写成 { $known } 之一。
paper-not-audited = { $model } 未能复核，因此没有核对它的数字。
paper-is-stored = “同原拟合”：论文印出的正是原拟合给出的数值，但重新拟合的结果不同。
paper-other-method = “其他方法”：这个数值不是 Satterthwaite t 检验的结果，但可能来自 z 检验、轮廓似然区间或自助法区间。
paper-reported = 论文印出的 { $n } 个数字中，有 { $held } 个得到确认。
paper-not-confirmed = 论文中有数字未获确认
paper-quantity = { KEY($word) ->
    [estimate] 估计值
    [se] 标准误
    [df] 自由度
    [t] t 或 z
    [p_value] p
    [ci_low] 区间下限
    *[ci_high] 区间上限
    }
paper-holds = { KEY($word) ->
    [disagree] 不符
    [stored] 同原拟合
    [other-method] 其他方法
    *[unchecked] 未核验
    }
paper-report-title = 混合模型复核报告
paper-report-verdict = 复核结果
paper-report-reported = 论文中的数字
paper-report-method = 方法
paper-report-model = 模型
paper-report-fits = 最优解处的数值
paper-report-models = 各个模型
paper-report-how = 每个模型都由 R 的 lme4 和 Python 分别独立地重新拟合到最优解。两次拟合相符，且原有的拟合结果也与之相符，才算一致。每个效应还用聚类稳健（CR2）标准误做了检验，这种检验在模型缺少随机斜率时仍然成立。以区间较宽的检验为准。
paper-report-limits = 复核针对的是计算和标准误，不涉及数据如何收集和整理，也不判断模型能否回答论文的问题。R 或 lme4 的版本不同时，拟合结果可能与作者的有出入。
