setup-not-editable = { $name } is not one of the study's settings or prompts.
setup-changed-meanwhile = { $name } was changed elsewhere while you were editing it, so your text was not saved. Copy your changes, and open the file again.
