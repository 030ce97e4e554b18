enumerated <- function(whole) {
  signs <- as.matrix(expand.grid(rep(list(c(-1, 1)), length(whole))))
  mean(abs(signs %*% whole) >= abs(sum(whole)))
}

test_that("the exact test equals full enumeration, in thirds, halves and sevenths alike", {
  set.seed(1)
  for (i in 1:60) {
    whole <- sample(-6:8, sample(1:11, 1), replace = TRUE)
    step <- sample(c(1, 1 / 2, 1 / 3, 1 / 6, 60 / 7, 1e-9), 1)
    result <- sign_flip_test((45 * step + whole * step) - 45 * step)
    expect_equal(result, list(p_value = enumerated(whole), method = "exact"), tolerance = 1e-12)
  }
})

test_that("the exact test equals coin's", {
  set.seed(2)
  for (n in c(8, 25, 60, 100)) {
    # coin's paired algorithm takes each pair as a zero and the size of a non-zero difference.
    d <- sample(c(-3:-1, 1:4), n, replace = TRUE)
    score <- c(pmax(-d, 0), pmax(d, 0))
    pairs <- data.frame(score, version = gl(2, n), essay = gl(n, 1, 2 * n))
    oracle <- coin::symmetry_test(score ~ version | essay, pairs,
      paired = TRUE, distribution = coin::exact(algorithm = "shift")
    )
    expect_equal(sign_flip_test(c(d, 0, 0))$p_value, as.numeric(coin::pvalue(oracle)))
  }
})

test_that("differences off any lattice get a labelled Monte Carlo p near the true one", {
  set.seed(3)
  differences <- rnorm(12, 0.4)
  stream <- .Random.seed
  result <- sign_flip_test(differences)
  expect_identical(result$method, "monte-carlo")
  expect_lt(abs(result$p_value - enumerated(differences)), 0.02)
  expect_identical(.Random.seed, stream)
  expect_identical(sign_flip_test(differences), result)
})

test_that("missing differences are refused", {
  expect_error(sign_flip_test(c(1, NA)), "finite")
})
