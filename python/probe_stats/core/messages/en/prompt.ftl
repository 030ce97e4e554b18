prompt-json = prompts/{ $name } must ask for a reply in JSON, because providers look for that word.
prompt-empty = prompts/{ $name } is empty.
prompt-unknown = prompts/{ $name } has the unknown placeholder { $given }. Allowed here: { $allowed }.
prompt-needs = prompts/{ $name } needs the placeholder { $needed }.
prompt-rewriting-unknown = The rewriting prompt { $name }.txt has the unknown placeholder { $given }.
    It may use { $allowed }.
prompt-rewriting-needs = The rewriting prompt { $name }.txt must contain { $needed }.
prompt-rewriting-fence = The rewriting prompt { $name }.txt must ask for the text between <rewrite> and </rewrite>.
prompt-band = prompts/{ $name } has the band { $given }. A band belongs in the rubric, and runs from a lower to a higher share of the scale, at most 100%.
