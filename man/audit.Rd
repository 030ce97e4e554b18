\name{audit}
\alias{audit}
\title{Check a mixed model with a second engine}
\description{
Fits an \pkg{lme4} model again, in R and independently in Python, and compares the two fits and
the model's own figures. It prints the same audit as the command \command{probe-stats audit}.
}
\usage{
audit(model, against = NULL, kenward_roger = FALSE,
      command = getOption("probestats.command"), means = NULL, reported = NULL)
}
\arguments{
\item{model}{A fit from \code{lmer()}, \code{glmer()} or \code{glmer.nb()}. A list of
  fits, or a result of \pkg{afex}'s \code{mixed()}, is audited whole, without \code{against} and
  \code{means}.}
\item{against}{A smaller or larger model to test against: a formula, its text, or a fit whose
  formula is taken. In a formula, a dot means what it does in \code{\link[stats]{update.formula}},
  as in \code{. ~ . - Days}. It can use only the variables of \code{model}. Give a list to test
  against several.}
\item{kenward_roger}{Whether to add Kenward-Roger tests to a REML fit. They need \pkg{pbkrtest}.}
\item{command}{The path of the program \command{probe-stats}, or a program with its first
  arguments, such as \code{c("python3", "-m", "probe_stats")}. By default, \code{audit()} looks for
  \command{probe-stats} on the \env{PATH} and beside R, and then for a Python that has the package.}
\item{means}{Factors whose marginal means and pairwise contrasts are wanted, as in \pkg{emmeans}:
  \code{"f"}, \code{~ f | g}, or a list of these.}
\item{reported}{A paper's printed numbers, to hold against the new fits: a data frame or the path of
  a table, with the columns \code{model}, \code{term}, and any of \code{estimate}, \code{SE},
  \code{df}, \code{t}, \code{p} and \code{interval}. Give them as text, so that \code{"0.50"} keeps its zero.}
}
\details{
This function needs the Python package probe-stats. To install it, run \command{pip install .} in a
clone of probe-stats. The audit uses this session's R and libraries, unless the environment
variable \env{PROBE_STATS_R} names another R.
}
\value{
Invisibly, a list of:
\item{check}{\code{"agree"}, \code{"disagree"}, \code{"unchecked"} or \code{"degenerate"}.
  It covers the \code{reported} numbers too. A disagreement is not an error.}
\item{models}{A row for each fit, with its \code{check}. For a list, \code{audits} has the fields
  below for each.}
\item{fixed, variances, indices, means, contrasts, checks, stored_checks, reported, residuals, \dots}{A data frame for each table of the
  audit that has rows. In \code{fixed}, \code{anova} and \code{against}, \code{p_value} and the
  interval also hold with few groups or a missing random slope. \pkg{lme4}'s own figures are in the
  columns that end in \code{_lme4}.}
\item{reason, notes, formula, method, \dots}{The other fields of \file{audit.json}.}
\item{folder}{A temporary folder with these tables, \file{audit.json} and \file{diagnostics.svg}.}
}
\examples{
\dontrun{
model <- lme4::lmer(Reaction ~ Days + (Days | Subject), lme4::sleepstudy)
result <- audit(model, against = . ~ . - Days)
result$check
result$fixed
}
}
