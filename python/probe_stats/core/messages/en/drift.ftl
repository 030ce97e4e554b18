drift-found = DRIFT: at { $when }, { $judge } judged the same fixed texts differently than at first (mean change { $shift }). The model may have changed, and its effects are then an average of two models. A shift in all its scores cancels, since an essay's versions are scored together (from version 0.2.0 on). Chance alone raises this alarm for up to 5% of judges that have not changed.
drift-again = { $n } of the calls score a text again, because its essay has a new variant. A judge may change between runs, so an essay's versions are scored together.
drift-none = The fixed texts show no drift for { $judges }.
drift-start = the start of run { $run }
drift-end = the end of run { $run }
drift-cut-short = All texts are scored, but the last drift check was stopped. { $cause }
drift-too-few = should be at least 3, as fewer texts can hardly show drift; or 0, for no check.
drift-included = These figures include { $n } calls that check for drift.
