\name{tidy.probestats_fit}
\alias{tidy.probestats_fit}
\alias{glance.probestats_fit}
\alias{print.probestats_fit}
\alias{as.data.frame.probestats_fit}
\alias{tidy}
\alias{glance}
\title{The tables of a fit, and its summary in one row}
\description{A fit as a data frame. \code{tidy} and \code{glance} come from \pkg{generics}, and are
exported again here.}
\usage{
\method{tidy}{probestats_fit}(x, table = "effects", broom = FALSE, ...)
\method{as.data.frame}{probestats_fit}(x, ..., table = "effects")
\method{glance}{probestats_fit}(x, ...)
\method{print}{probestats_fit}(x, ...)
}
\arguments{
\item{x}{The result of \code{\link{fit_effects}}.}
\item{table}{\code{"effects"}, or one of the \link[=probestats_tables]{further tables}.}
\item{broom}{\code{TRUE} gives \pkg{broom}'s column names: \code{term}, \code{estimate},
  \code{std.error}, \code{statistic}, \code{conf.low}, \code{conf.high}, \code{p.value} and
  \code{adj.p.value}. The \code{estimate} of \code{dose} is its slope. That of \code{flips} is
  \code{share_changed}, while its p-value compares moves up with moves down. \code{FALSE} gives the
  names that the Python package uses.}
\item{...}{\code{as.data.frame} passes them on. The others do not use them.}
}
\value{
The effects have a row for each \code{judge} and \code{condition}:
\describe{
\item{\code{n_essays}, \code{n_moved}}{Complete pairs, and those whose two scores differ.}
\item{\code{estimate}, \code{se}, \code{df}, \code{ci_low}, \code{ci_high}, \code{p_value}}{The
  effect in points, with its 95\% interval. With a human SD, also \code{estimate_sd},
  \code{ci_low_sd} and \code{ci_high_sd}.}
\item{\code{p_permutation}, \code{permutation}, \code{p_holm}}{The sign-flip test, where it is valid,
  and its method. \code{p_holm} is the larger of that p and \code{p_skew}, after Holm's correction
  over the judge's conditions. If \code{p_skew} is below 0.001, the sign-flip test's p is taken.}
\item{\code{p_skew}}{\code{p_value}, made larger if it is below 0.05 and the differences have a long
  tail towards 0.}
\item{\code{ci90_low}, \code{ci90_high}}{The 90\% interval, for a test of equivalence.}
\item{\code{call_sd}}{The SD between repeated calls in this condition.}
\item{\code{singular}, \code{sparse}, \code{skewed}, \code{skewness}, \code{degenerate},
  \code{ci_method}, \code{sparse_reach}}{See
  \code{\link{fit_effects}}.}
\item{\code{share_moved}, \code{share_moved_by_chance}}{The share of essays whose two scores differ,
  and the share that the noise between repeated calls would move with no effect.}
\item{\code{share_at_ceiling}, \code{share_at_floor}}{The share of scores at each end of the scale.}
\item{\code{baseline_kept}, \code{baseline_lost}, \code{p_loss}}{The mean
  baseline score of the kept and the lost pairs, and their t test.}
\item{\code{task_f}, \code{p_task}, \code{n_clusters}}{The test of whether the effect varies by
  task, and the number of clusters.}
\item{\code{p_judges}}{In a pool, the test of whether its judges' effects differ.}
\item{\code{model}, \code{var_essay}, \code{var_residual}, \code{loglik}}{Which model was fitted,
  its variances and its REML log-likelihood.}
\item{\code{model_estimate}, \code{model_se}, \code{model_df}, \code{model_ci_low},
  \code{model_ci_high}}{That model's own figures, for checking. They are not the result.}
\item{\code{said}, \code{error}}{R's warnings and messages, and the error if the fit failed.}
}
\code{glance()} gives one row of counts.
}
\examples{
scores <- data.frame(
  essay = rep(1:5, 2),
  condition = rep(c("original", "typos"), each = 5),
  score = c(40, 45, 50, 38, 52, 37, 45, 48, 37, 49)
)
tidy(fit_effects(scores))
tidy(fit_effects(scores), broom = TRUE)
glance(fit_effects(scores))
}
