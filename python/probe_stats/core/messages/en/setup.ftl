setup-not-editable = { $name } is not one of the study's settings or prompts.
setup-changed-meanwhile = { $name } was changed elsewhere while you were editing it, so your text was not saved. Copy your changes, and open the file again.
setup-connected = { $name } answered. The connection works.
setup-pilot = The variants of { $n } essays are made, and every judge scores them.
setup-pilot-made = { $n } of { $total } variants are usable, and { $failed } failed.
setup-power-none = The pilot has no scores under the current design. Run the pilot again.
setup-power = Your sample has { $n } essays. For the hardest comparison, they detect an effect of 0.2 human SD with a chance of { $power }. For a chance of 80%, you need { $needed }.
