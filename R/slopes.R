# A regression of the changes within essays, for each judge. It is fitted to the values that the
# effects are means of, so each cluster counts once, and lost pairs are allowed for. A slope has:
#   name, conditions   the conditions other than the baseline, in which every term is 0
#   terms              essay-by-condition matrices, NA to leave a cell out. The last one is tested
#   levels             each essay's level, NA to leave it out. A cluster has a mean at each level
#   groups             TRUE if the slope is the difference between two groups of essays

empty_slope <- list(
  judge = NA_character_, condition = NA_character_, n_essays = NA_integer_,
  n_clusters = NA_integer_, estimate = NA_real_, se = NA_real_, df = NA_real_, ci_low = NA_real_,
  ci_high = NA_real_, p_value = NA_real_, ci_method = NA_character_, sparse = FALSE,
  skewed = FALSE, degenerate = FALSE, p_skew = NA_real_
)

slope_effects <- function(design, slopes) {
  originals <- sapply(design$judges, design$cells$repeats, design$baseline, simplify = FALSE)
  steps <- vapply(originals, usual_move, 0)
  rows <- lapply(slopes, function(slope) {
    own <- sapply(design$judges, judge_slope, design = design, slope = slope, simplify = FALSE)
    lapply(names(design$members), function(judge) {
      members <- design$members[[judge]]
      parts <- Filter(length, own[members])
      if (length(parts) > !judge %in% design$judges) {
        row <- mean_of_slopes(parts, slope, max(steps[members]), design$clustered)
        c(list(judge = judge, condition = slope$name), row)
      }
    })
  })
  as_rows(Filter(length, do.call(c, unname(rows))), empty_slope)
}

# From an essay-by-condition matrix, one with a row for each level and essay or cluster.
unit_values <- function(x, baseline, design, slope, noise) {
  adjust <- !any(slope$conditions %in% design$outside_holm) # a side arm has few essays by design
  unit <- if (design$clustered) design$cluster else seq_along(baseline)
  do.call(rbind, lapply(sort(unique(slope$levels)), function(level) {
    outside <- !slope$levels %in% level
    scores <- replace(baseline, outside, NA)
    apply(x, 2L, function(own) {
      own[outside] <- NA
      values <- if (adjust) jackknife_values(own, scores, design$cluster, noise)
      means <- rowsum(own, unit, na.rm = TRUE) / rowsum(1 * !is.na(own), unit)
      if (length(values)) values else means
    })
  }))
}

# NULL if the data do not fix the slope, or if it rests on one essay or cluster alone.
judge_slope <- function(judge, design, slope) {
  before <- drop(cell_means(design, judge, design$baseline))
  after <- do.call(cbind, lapply(slope$conditions, cell_means, design = design, judges = judge))
  blank <- 0 * (after - before + Reduce(`+`, slope$terms) + slope$levels)
  noise <- rounding_error(before, after)
  values <- lapply(c(slope$terms, list(after - before)), function(x) {
    unit_values(x + blank, before, design, slope, noise)
  })
  p <- length(slope$terms)
  changed <- !is.na(values[[1L]])
  if (sum(changed) <= p) {
    return(NULL)
  }
  seen <- cbind(rowSums(changed) > 0L, changed)
  centred <- sapply(values, function(x) (cbind(0, x) - rowMeans(cbind(0, x), na.rm = TRUE))[seen])
  fit <- stats::lm.fit(centred[, seq_len(p), drop = FALSE], centred[, p + 1L])
  units <- seq_len(nrow(seen) / length(sort(unique(slope$levels))))
  owner <- factor(rep_len(units, nrow(seen))[row(seen)[seen]], units)
  errors <- if (fit$rank == p) slope_errors(fit, owner, jackknife = !slope$groups)
  if (is.null(errors)) {
    return(NULL)
  }
  kept <- min(sum(!is.na(blank)) / sum(changed), 1) # a lost pair has a value, but adds no df
  list(
    estimate = fit$coefficients[[p]], errors = errors$parts, df = errors$df * kept, kept = kept,
    weight = errors$weight / kept, d = after - before + blank, noise = 10 * noise
  )
}

# Each owner's part in the error of the last coefficient, and Bell and McCaffrey's df. Their SE,
# CR2, is unbiased for two groups. For a number it is too small where the spread grows with it.
slope_errors <- function(fit, owner, jackknife) {
  # The slope is v'Q'y, so an owner enters only through its own p x p part of Q'Q.
  p <- fit$rank
  q <- qr.Q(fit$qr)
  v <- replace(numeric(p), p, 1 / qr.R(fit$qr)[p, p])
  parts <- vapply(split(seq_along(owner), owner, drop = TRUE), function(rows) {
    own <- q[rows, , drop = FALSE]
    leverage <- eigen(crossprod(own), symmetric = TRUE)
    free <- leverage$values < 1 - 1e-9
    loadings <- drop(v %*% leverage$vectors)
    raised <- function(power) {
      own %*% leverage$vectors %*% (free * loadings / (1 - free * leverage$values)^power)
    }
    a <- raised(0.5)
    error <- sum((if (jackknife) raised(1) else a) * fit$residuals[rows])
    c(error, sum(a^2), sum(loadings[!free]^2), crossprod(own, a))
  }, numeric(3L + p))
  if (sum(parts[3L, ]) > 1e-9 * sum(v^2)) {
    return(NULL)
  }
  links <- parts[-(1:3), , drop = FALSE]
  shares <- parts[2L, ] - colSums(links^2)
  squares <- sum(shares^2) + sum(tcrossprod(links)^2) - sum(colSums(links^2)^2)
  list(
    parts = parts[1L, match(levels(owner), colnames(parts))] * sqrt(1 - jackknife / ncol(parts)),
    df = sum(shares)^2 / squares, weight = max(abs(q %*% v))
  )
}

# A pool is the mean of its judges' slopes, with Welch's df, but no more than one judge has.
mean_of_slopes <- function(parts, slope, step, clustered) {
  each <- function(name) do.call(cbind, lapply(parts, `[[`, name))
  errors <- each("errors")[rowSums(!is.na(each("errors"))) > 0L, , drop = FALSE]
  errors[is.na(errors)] <- 0
  n <- nrow(errors)
  noise <- max(each("noise"))
  weight <- n * mean(each("weight"))
  se <- sqrt(sum(rowMeans(errors)^2))
  row <- list(estimate = mean(each("estimate")), degenerate = se <= noise * weight)
  if (!row$degenerate) {
    own <- colSums(errors^2)
    most <- if (clustered) min(each("df")) else max(each("df")) # judges share a cluster's slope
    row <- c(row, se = se, df = min(sum(own)^2 / sum(own^2 / each("df")), most))
  }
  d <- each("d") * (abs(each("d")) > noise)
  paired <- which(rowSums(!is.na(d)) > 0L)
  sparse <- vapply(split(paired, slope$levels[paired] * slope$groups), function(essays) {
    own <- d[essays, , drop = FALSE]
    is_sparse(own[, colSums(!is.na(own)) > 0L, drop = FALSE], noise)
  }, NA)
  values <- row$estimate + sqrt(n * (n - 1)) * rowMeans(errors - mean(errors))
  row <- c(row, interval_and_p(values, row, step, weight, any(sparse), clustered))
  if (row$ci_method == "t" && (!slope$groups || min(each("kept")) < 1)) row$ci_method <- "jackknife"
  c(row, n_essays = length(paired), n_clusters = if (clustered) n)
}
