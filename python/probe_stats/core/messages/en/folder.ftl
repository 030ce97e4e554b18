folder-no-study = { $folder } is not a study: it has no study.toml.
    Name one with --study DIR, or start one with: probe-stats init DIR
folder-damaged = { $name } is damaged ({ $why }). Restore it from a copy.
folder-old-damaged = { $folder } was made by an earlier release, and a damaged record stops it from being read ({ $why }). Restore the folder from a copy.
folder-lost-essay = essays.jsonl has lost the frozen essay { $essay }. Restore the file from a copy.
folder-busy = probe-stats is changing this study in another window. Try again when that has ended.
