run-help = Do every step that needs no person, then say who is needed for what.

    It freezes, rewrites, registers and scores without asking, within the budget. So run any pilot first. Run it again after each review or rating comes back.
run-help-asap = ASAP's training file, for judges that need the gate.
run-gate = Gate, { $judge }: { $reason }
run-frozen = Froze { $n } essays.
run-made = Variants made, set { $set }: { $n }. Failed: { $failed }.
run-review = Wrote the review page: { $path }
run-registered = Registered the study: { $path }
run-scored = Calls answered: { $n }. Failed: { $failed }.
run-forms = Wrote { $n } forms for the teachers in { $folder }
