register-help = Register the essays, prompts, judges, conditions and rules before scoring.

    After that, any change stops the study until you record it with --amend. Every report lists the deviations.
register-help-amend = Record what has changed since the registration as a deviation.
register-made = Registration { $number } is made.
register-holds = Registration { $number } of { $at } still holds.
register-written = Preregistration
register-publish = To prove the date, publish the preregistration or its hash before you score, or send it to someone who will keep it.
register-deviation = Deviation recorded: { $reason }
register-missing = The study is not registered. Register it first.
register-changed = The study has changed since it was registered:
    { $changes }
    { register-do-amend }
register-change = {"  "}{ $change }
register-do-amend = Undo the change, or record it as an amendment.
register-no-reason = An amendment needs a reason.
register-nothing-to-amend = There is no registration to amend. Run the command without --amend.
register-unknown-condition = study.toml, teachers.conditions: should be among { $names }, not { $given }.
register-renamed = { $old } is now { $new }. Everything that was made under the old name is kept.
register-few-judges = The protocol asks for two judges; this study has { $n }.
register-tie = The conditions { $names } are equally close to the protocol's dose of { $dose }. Choose the one that the hypothesis is tested on. In the settings, under [hypotheses], add a line such as: { $part } = { $name }
register-nearest = Of several doses, the hypothesis is tested on { $name }, which is closest to the protocol's dose of { $dose }. The key hypotheses.{ $part } in study.toml can name another.
register-bad-contrast = study.toml has a contrast that cannot be used.
    { $cause }
register-exploratory = The further analyses ([questions]) differ from the registration: { $changes }. The report marks what is new as exploratory. If scoring has not begun, you can register it as an amendment.
register-no-pilot = The study is registered without a pilot, so nothing has shown that { $n } essays are enough for these judges. The preregistration gives their power under assumed spreads.
register-whole-sample = The sample has { $n } essays, so the teachers are registered for { $n }, not { $asked }.
