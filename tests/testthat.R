library(testthat)
library(probestats)

test_check("probestats")
