run-help = Do every step that needs no person, then say who is needed for what.

    It freezes, rewrites, registers and scores without asking, within the budget. So run any pilot first. Run it again after each review or rating comes back.
run-help-asap = ASAP's training file, for judges that need the gate.
