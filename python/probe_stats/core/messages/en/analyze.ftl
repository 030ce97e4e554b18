analyze-help = Estimate the study's effects with both engines, and write the tables and the report.

    Everything is computed from the study's records and written to results/. No model is called.
analyze-language = The language of the report.  [default: the language of the essays]
analyze-no-scores = There are not enough scores to analyse yet. See which step is next.
analyze-few-teacher-pairs = The teachers have not scored enough pairs yet to estimate their effects.
analyze-report = Report
analyze-disagree = The two engines disagree. See checks.csv.
analyze-judges-differ = The judges clearly differ for { $conditions }, so read each judge's own effect.
analyze-word = Word file
analyze-tables = Tables
analyze-kept = { $file } may hold changes of yours, so it is kept as { $kept }.
