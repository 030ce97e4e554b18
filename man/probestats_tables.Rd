\name{probestats_tables}
\alias{probestats_tables}
\title{The tables that follow the average effect}
\description{
Arguments of \code{\link{fit_effects}} add these tables. Get one with \code{tidy(fit, "NAME")}, and
draw it with \code{plot(fit, "NAME")}. Columns that the effects also have mean the same; see
\code{\link{tidy.probestats_fit}}. With \code{trait}, every table has a \code{trait} column.
With \code{cluster}, each cluster counts once in every table, and \code{n_clusters} counts them.
}
\section{judge_differences}{
From \code{compare_judges = TRUE}. The \code{estimate} is the effect of \code{condition} for
\code{judge} minus that for \code{other}, on the essays that both scored. Holm's correction is over
the conditions of each pair of judges. There is no permutation test, because it is not valid here.
}
\section{contrasts}{
From \code{contrast}. A row for each \code{judge} and \code{contrast}: the mean over essays of a
weighted sum of the conditions. An essay that lacks one of them is a lost pair.

Write \code{"NAME=EXPRESSION"} with conditions, numbers, \code{+ - * /} and brackets. The weights
must add up to 0. Put a condition whose name is a number between backticks. The text is never run
as code. \code{p_permutation} is given only if the positive weights mirror the negative ones, as in
\code{both-expand-typos+original}. Otherwise \code{p_holm} corrects \code{p_skew}, as for the effects.
}
\section{by and moderators}{
From \code{by}. The table \code{by} has the effect at each \code{level} of the \code{column}. A
column of numbers with more than six values is cut into thirds. If a column differs between an
essay's versions, the baseline's value is used.

In \code{moderators}, the \code{estimate} for numbers is the change in the effect for each unit.
For labels, it is the effect at the level \code{term} minus that at \code{reference}, the level with
the most essays. Make a column a factor if its numbers are only labels. The standard error is the
jackknife's, or for two groups the CR2 sandwich, with Bell and McCaffrey's degrees of freedom. With
\code{cluster}, the slope is fitted to each cluster's mean at each level, and a column none of whose
levels is in two clusters is refused.

A judge's own baseline score is refused as a column, because its noise is also in the difference
and would look like an effect. \code{regression_to_mean} marks a column that sorts the essays as
that score does. It cannot find every column that was made from the score.
}
\section{dose}{
From \code{dose}. The \code{slope} is the points for each unit, from a regression within essays on
the dose minus the baseline's dose. If the baseline's dose is always blank, it counts as 0.
Conditions that never change the dose, and those of \code{outside_holm}, are left out. The standard
error is the jackknife's, over essays or clusters.

\code{curvature}, \code{curvature_low}, \code{curvature_high}, \code{p_curvature} and
\code{curvature_method} belong to the squared dose in a second regression. They are \code{NA} if there are too few different doses.

Here and in \code{moderators}, lost pairs are allowed for as in the effects. Where few essays moved,
the interval is a sparse one, and \code{ci_method} says so.
}
\section{flips}{
From \code{cuts}. An essay's grade comes from the mean of its calls, and a score on a cut has the
higher grade. \code{n_up} and \code{n_down} count the essays whose grade changes. \code{share_up},
\code{share_down} and \code{share_changed} have 95\% intervals in the columns that end in
\code{_low} and \code{_high}. \code{p_value} is the sign test of up against down.
Without \code{cluster}, the intervals are Clopper and Pearson's. With it, a share is the mean of the
clusters' shares, its interval allows for one unseen cluster, and the sign test counts clusters.

\code{share_by_chance} is the share that the noise between repeated calls would move alone. It is
\code{NA} with one call a version. Judges are not pooled.
}
\examples{
set.seed(1)
scores <- expand.grid(essay = 1:40, condition = c("original", "expand", "compress"))
scores$human <- rnorm(40, 40, 5)[scores$essay]
scores$added <- c(0, 2, -1)[scores$condition]
scores$score <- scores$human + scores$added + rnorm(120, 0, 2)
fit <- fit_effects(scores, contrast = "bend=expand+compress-2*original", by = "human",
                   dose = "added", cuts = c(36, 48))
fit
tidy(fit, "moderators")
}
