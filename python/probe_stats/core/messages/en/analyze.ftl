analyze-help = Estimate the study's effects with both engines, and write the tables and the report.

    Everything is computed from the study's records and written to results/. No model is called.
analyze-language = The language of the report.  [default: the language of the essays]
analyze-no-scores = There are no scores to analyse yet.
    To see the next step, run: probe-stats status
analyze-few-teacher-pairs = The teachers have not scored enough pairs yet to estimate their effects.
analyze-judges-header = other judges|condition|n|points|95% CI|engines
analyze-summary-header = judge|condition|n|points|95% CI|engines
analyze-report = Report: { $report }
analyze-wrote = Word file, tables and figures: { $folder }
    { analyze-report }
analyze-disagree = The two engines disagree. See checks.csv.
analyze-judges-differ = The judges clearly differ for { $conditions }, so read each judge's own effect.
analyze-questions = Also in the report: { $sections }.
