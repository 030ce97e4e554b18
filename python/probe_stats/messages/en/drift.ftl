drift-found = DRIFT: at { $when }, { $judge } judged the same fixed texts differently than at first (mean change { $shift }). The model may have changed, so its effects may mix two models. Chance alone raises this alarm for up to 5% of judges that have not changed.
drift-none = The fixed texts show no drift for { $judges }.
drift-start = the start of run { $run }
drift-end = the end of run { $run }
drift-cut-short = All texts are scored, but the last drift check was stopped. { $cause }
drift-too-few = should be at least 3, as fewer texts can hardly show drift; or 0, for no check.
drift-included = These figures include { $n } calls that check for drift.
