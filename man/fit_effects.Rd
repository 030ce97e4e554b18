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
            outside_holm = character(), thorough = FALSE, cluster = NULL,
            trait = NULL, scale = NULL, compare_judges = FALSE, contrast = NULL,
            by = NULL, dose = NULL, cuts = NULL, essay = NULL, condition = NULL,
            judge = NULL, score = NULL)
}
\arguments{
\item{scores}{A data frame with a row a call: \code{essay}, \code{condition}, \code{score} and
  optionally \code{judge}. Rows with a missing value are dropped.}
\item{baseline}{The condition that the others are compared with.}
\item{human_sd}{If given, effects are also reported in units of this SD.}
\item{pools}{A named list of sets of judges, each of which gets rows of its own. By default
  several judges make one pool, \code{"pooled"}; \code{list()} pools none.}
\item{outside_holm}{Conditions that stand outside the Holm family.}
\item{thorough}{Try three optimisers on every model, and keep the best likelihood.}
\item{cluster}{The name of a column, such as the task, with one value for each essay. The effect is
  then estimated across its values, by a t test on their means.}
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

An essay variance below 1e-5 of the total counts as zero: the fit is \code{singular}, and has the
degrees of freedom of the model without it. Differences that do not vary are \code{degenerate}, and
have no model. A row is \code{sparse} when too few essays moved to show the spread (usually under
20), and \code{skewed} when the differences are too skewed for their number. For these three, use
\code{ci_low_sparse} and \code{ci_high_sparse}, which assume that no essay's difference is further
than \code{sparse_reach} from the median.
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

The model is \code{NULL} for a row that needs none: a degenerate row, a row across clusters, and a
pool with the sandwich standard error. In a singular row, other packages can give other degrees of
freedom than the table does.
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
