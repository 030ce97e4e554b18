\name{fit_effects}
\alias{fit_effects}
\title{Paired effects of each condition, for each judge}
\description{
Estimates how many points each judge gives or takes under each condition, against the baseline
version of the same essay. Five arguments add further tables, which \link{probestats_tables}
describes.
}
\usage{
fit_effects(scores, baseline = "original", human_sd = NULL, pools = NULL,
            outside_holm = NULL, thorough = FALSE, cluster = NULL,
            trait = NULL, scale = NULL, compare_judges = FALSE, contrast = NULL,
            by = NULL, dose = NULL, cuts = NULL, essay = NULL, condition = NULL,
            judge = NULL, score = NULL, teachers = NULL, human_scores = NULL,
            missing = NULL)
}
\arguments{
\item{scores}{A data frame with a row a call: \code{essay}, \code{condition}, \code{score} and
  optionally \code{judge}, \code{provider} and \code{human_score}. They are also found under the
  other names that \command{probe-stats fit} knows. Rows with no score are dropped.}
\item{baseline}{The condition that the others are compared with.}
\item{human_sd}{The SD of the human scores, as a constant. By default it is estimated from the
  column \code{human_score}, and the intervals in SD allow for its error.}
\item{pools}{A named list of sets of judges, each of which gets rows of its own. By default
  the judges make the pool \code{"pooled"}, and those whose \code{provider} is \code{"teacher"} the
  pool \code{"teachers"}. The provider \code{"baseline"} is in no pool. \code{list()} pools none.}
\item{outside_holm}{Conditions that stand outside the Holm family. By default, those of prompt set
  B, such as \code{"expand@B"}.}
\item{thorough}{Try three optimisers on every model, and keep the best likelihood.}
\item{cluster}{The name of a column, such as the task, with one value for each essay. The effect is
  then estimated across its values, by a t test on their means. So is every further table.}
\item{trait}{The name of a column whose values are analysed apart. A column that divides the rows
  of an essay, condition and judge into different things is otherwise refused.}
\item{scale}{The lowest and the highest score that can be given.}
\item{compare_judges}{\code{TRUE} adds the differences between the judges' effects.}
\item{contrast}{Planned comparisons, as strings such as \code{"bend=expand+compress-2*original"} or
  as a named list such as \code{list(gap = c(expand = 1, compress = -1))}.}
\item{by}{The names of columns that describe the essays, such as a human score. Adds the effect at
  each level, and its change with the column.}
\item{dose}{The name of a column of numbers, such as the count of typos. Adds the points per unit.}
\item{cuts}{The lowest score of each grade but the first. Adds the share of essays whose grade
  changes.}
\item{essay, condition, judge, score}{The names of these columns, if the table has other names for
  them.}
\item{teachers}{The judges who are people, if \code{provider} does not say.}
\item{human_scores}{Scores to estimate the human SD from, named by essay, in place of the column.}
\item{missing}{Numbers that stand for no score, such as \code{-99}. A score that is far from the
  others is refused, unless this is \code{"none"}.}
}
\details{
The calls of each essay, condition and judge are averaged. For each judge and condition,
\code{score ~ condition + (1 | essay)} is fitted by REML to the complete pairs with the baseline,
with Satterthwaite degrees of freedom. One contrast is fitted at a time because a single model of
all conditions assumes that they are equally variable.

A pool's effect is the intercept of \code{d ~ judge + (1 | essay)}, sum-coded, on the within-judge
differences. If those are identical up to a constant, the paired model is fitted to essay means.
If a judge lacks an essay, or that fit is singular, the effect is the mean of the judges' means, with
a sandwich standard error clustered by essay and Welch's degrees of freedom.

Each row has one interval, and \code{p_value} is below 0.05 exactly when it excludes 0.
\code{ci_method} names its method:
\describe{
\item{\code{"t"}}{The model's interval. If the essay variance is estimated as zero
  (\code{singular}), it is the paired t interval.}
\item{\code{"jackknife"}}{Some essays have lost their pair. The effect is moved, along its regression
  on the baseline score, to all the essays that have that score.}
\item{\code{"sparse"}}{Too few essays moved to show the spread (\code{sparse}, usually under 20), or
  the differences are too \code{skewed} for their number, or do not vary (\code{degenerate}). The
  interval allows for one unseen essay, as far from the median as \code{sparse_reach}.}
}
}
\value{
A \code{probestats_fit}. It is a list with these parts:
\item{effects}{A row for each judge and condition; see \code{\link{tidy.probestats_fit}}.}
\item{judge_differences, contrasts, by, moderators, dose, flips}{The further tables that you asked
  for; see \link{probestats_tables}.}
\item{models}{The model behind each row of \code{effects}, in the same order and named
  \code{"judge:condition"} (with \code{trait}, \code{"trait:judge:condition"}).}
\item{notes}{The effects that were left out, and why.}
\item{cautions}{The rows to doubt, and what was left out of the further tables.}
}
\section{The models}{
Each is an \pkg{lmerTest} fit, on which \pkg{emmeans} and \pkg{marginaleffects} work. In a judge's
model, \code{condition} is 0 for the baseline and 1 for the variant, and predictions are scores. A
pool's model predicts differences, and its judges are numbered in the pool's order.

The model is \code{NULL} for a degenerate row, a row across clusters, and a pool with gaps. It is
fitted to the complete pairs. Its own interval differs from the table's unless \code{ci_method} is
\code{"t"} and the fit is not singular. Report the table's.
}
\seealso{\code{\link{confint.probestats_fit}}, \code{\link{plot.probestats_fit}},
\code{\link{sign_flip_test}}, \code{vignette("probestats")}}
\examples{
scores <- data.frame(
  essay = rep(1:6, 2),
  condition = rep(c("original", "expand"), each = 6),
  score = c(40, 45, 50, 38, 52, 47, 43, 45, 52, 37, 55, 49)
)
fit <- fit_effects(scores, human_sd = 5)
fit
summary(fit$models[["judge:expand"]])
update(fit, baseline = "expand")
}
