config-not-toml = { $file } is not valid TOML: { $cause }.
config-wide-space = That line has a full-width or no-break space. Replace it with an ordinary space.
config-wide-mark = TOML needs half-width punctuation and digits, not { $mark }.
config-newer = { $file } has format { $format }, which needs a newer probe-stats.
config-mistake = { $file }, { $key }: { $what }.
config-required = this key is required
config-unknown-key = unknown key. Allowed here: { $allowed }
config-one-of = should be one of { $allowed }, not { $given }
config-table = should be a table, such as {"{"} key = value {"}"}
config-invalid = { $rule }, not { $given }
config-no-quotes = { $given } (a number takes no quotes)
config-rule-greater_than = should be greater than { $limit }
config-rule-greater_than_equal = should be greater than or equal to { $limit }
config-rule-less_than_equal = should be less than or equal to { $limit }
config-rule-literal_error = should be { $limit }
config-rule-int = should be a whole number
config-rule-float = should be a number
config-rule-string = should be some text in quotes
config-rule-bool = should be true or false
config-rule-list = should be a list in square brackets
config-name-taken = the name { $name } is taken. Choose another name
config-name-unusable = { $name } must be a name without @, commas, or spaces at either end
config-scale-order = min must be below max
config-key-variable = give the name of an environment variable, such as MY_KEY, and never the key itself
config-url = should be an address such as http://127.0.0.1:8000/v1
config-url-secret = must contain no password and no ?query. Name the API key with api_key_env
config-url-end = should end before /chat/completions
config-price = the budget needs the price per million tokens, as in price = {"{"} input = 2, output = 8 {"}"}. Give 0 for a free server
config-our-field = probe-stats sets this field itself
config-not-taken = { $provider } does not take this key. Allowed here: { $allowed }
config-ratio = should be below 0.95 or above 1.05. For the same length, use the kind "paraphrase"
config-no-judge = study.toml names no judge. Add one under [judges.NAME].
config-no-such-judge = study.toml has no judge { $name }. It has { $known }.
config-no-such-condition = study.toml has no condition { $name }. It has { $known }.
config-kind-language = study.toml, conditions.{ $name }.kind: with language = { $language } it should be one of { $allowed }, not { $given }.
config-no-lexicon = study.toml, text.idiom_lexicon: there is no file { $name } in the study folder.
