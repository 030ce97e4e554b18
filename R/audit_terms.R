# Tests of whole terms, for `audit`.

# `added` are the contrasts that each smaller model sets to zero.
audit_hypotheses <- function(parsed, added = NULL) {
  c(lapply(added, matrix, ncol = ncol(parsed$X)), audit_type_three(parsed))
}

# nobars() has moved from lme4 to reformulas, which every lme4 since 1.1-36 brings with it.
audit_fixed_part <- function(formula) {
  home <- if (requireNamespace("reformulas", quietly = TRUE)) "reformulas" else "lme4"
  getExportedValue(home, "nobars")(formula)
}

# The type III contrasts of each term that has any. They are lmerTest's, but found by QR: its own
# generalised inverse loses columns, and gives a wrong F, when their scales differ widely.
audit_type_three <- function(parsed) {
  # With a response such as cbind(a, b) and only random terms, nobars() would give no formula.
  terms <- stats::terms(audit_fixed_part(parsed$formula[-2L]))
  count <- length(labels(terms))
  if (!count) {
    return(list())
  }
  uses <- attr(terms, "factors") > 0L
  categorical <- !vapply(parsed$fr[rownames(uses)], is.numeric, NA)
  coded <- function(contrasts) {
    coding <- lapply(parsed$fr[rownames(uses)[categorical & rowSums(uses) > 0L]], function(x) {
      stats::contr.treatment(if (is.factor(x)) nlevels(x) else 2L, contrasts = contrasts)
    })
    stats::model.matrix(terms, parsed$fr, if (length(coding)) coding)
  }
  treatment <- coded(TRUE)
  parts <- qr(treatment)
  kept <- parts$pivot[seq_len(parts$rank)]
  owner <- attr(treatment, "assign")[kept]
  if (length(kept) != ncol(parsed$X)) {
    return(list())
  }
  if (count == 1L) { # lmerTest then takes the sequential contrasts
    triangle <- qr.R(qr(parsed$X, tol = 0))
    return(Filter(nrow, list((triangle / diag(triangle))[owner == 1L, , drop = FALSE])))
  }
  full <- coded(FALSE)
  functions <- qr.coef(parts, cbind(full, parsed$X))[kept, , drop = FALSE]
  cells <- seq_len(ncol(full))
  for (term in order(-colSums(uses))) {
    added <- uses != uses[, term]
    outer <- which(colSums(added) > 0L & !colSums(added & (uses[, term] | !categorical)))
    others <- functions[owner %in% outer, , drop = FALSE]
    own <- functions[owner == term, , drop = FALSE]
    if (nrow(others) && nrow(own)) {
      shares <- qr.solve(t(others[, cells, drop = FALSE]), t(own[, cells, drop = FALSE]))
      functions[owner == term, ] <- own - crossprod(shares, others)
    }
  }
  lapply(setdiff(owner, 0L), function(term) functions[owner == term, -cells, drop = FALSE])
}

audit_wald <- function(contrasts, beta, covariance, start = 0) {
  values <- start + contrasts %*% beta
  weighted <- solve(contrasts %*% covariance %*% t(contrasts), values, tol = 0)
  list(num_df = length(values), f = mean(values * weighted))
}
