init-exists = { $folder } is a study already. Name a new folder.
init-help = Start a study in DIR, with a commented study.toml and the prompts.
init-help-language = The language of the essays.
init-started = Started a study in { $folder }
init-next = Name the judges and the rewriter.
init-then = Then, in that folder, import the essays.
init-ignored = The key to the teachers' codes, and pages that hold the essays.
