clean-held = { $n } { PLURAL($n, "essay is", "essays are") } held back for a name, a class line or a teacher's mark: { $essays }.
    See those words, and remove or keep them.
clean-none = No name, class line or teacher's mark awaits a decision.
clean-found = { $n } { PLURAL($n, "essay is", "essays are") } held back for these words. First keep any that belong to the essay, then delete the rest.
clean-removed = Removed from { $n } { PLURAL($n, "essay", "essays") }. Your own files are unchanged.
clean-kept = Kept in { $n } { PLURAL($n, "essay", "essays") }, where judges will see them.
clean-remake = Where the text of a frozen essay has changed, its variants must be made again.
clean-both = Give either --remove or --keep.
clean-unknown = The study has no essay { $essay }.
