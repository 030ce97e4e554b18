\name{sign_flip_test}
\alias{sign_flip_test}
\title{Two-sided sign-flip permutation test}
\description{Tests whether paired differences are symmetric about zero, by their sum.}
\usage{sign_flip_test(differences, draws = 9999L, seed = 1L)}
\arguments{
\item{differences}{Finite numbers.}
\item{draws, seed}{For the Monte Carlo test. The caller's random stream is left as it was.}
}
\details{
Differences that are whole multiples of a common step are counted exactly, by convolution, so that
floating-point error breaks no tie. Without such a step, or when the number of non-zero differences
times the smaller of the positive and negative sums (in steps) exceeds 1e8, the p-value is
\code{(hits + 1) / (draws + 1)}. A p-value below 1e-300 is given as 1e-300.
}
\value{A list of \code{p_value} and \code{method}, \code{"exact"} or \code{"monte-carlo"}.}
\examples{
sign_flip_test(c(3, 0, 2, -1, 3, 2))
}
