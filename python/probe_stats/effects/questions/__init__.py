"""The questions that come after the average effect. R/questions.R is the R twin."""
