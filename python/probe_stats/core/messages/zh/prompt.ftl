prompt-json = prompts/{ $name } 必须要求用 JSON 回复，因为服务商会检查提示词里有没有这个词。
prompt-empty = prompts/{ $name } 是空的。
prompt-unknown = prompts/{ $name } 里有无法识别的占位符 { $given }。这里可以用：{ $allowed }。
prompt-needs = prompts/{ $name } 里必须有占位符 { $needed }。
prompt-rewriting-unknown = 改写提示词 { $name }.txt 里有无法识别的占位符 { $given }。
    可以使用的有：{ $allowed }。
prompt-rewriting-needs = 改写提示词 { $name }.txt 里必须有 { $needed }。
prompt-rewriting-fence = 改写提示词 { $name }.txt 必须要求把文章放在 <rewrite> 和 </rewrite> 之间。
prompt-band = prompts/{ $name } 里的等级区间 { $given } 无法使用。等级区间只能写在评分标准里，从较低的百分比写到较高的百分比，最高为 100%。
