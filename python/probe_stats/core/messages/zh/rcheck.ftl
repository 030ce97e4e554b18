rcheck-unchecked = 这些数值只由 Python 算出，未经核验。{ $error }
rcheck-disagree = 两个引擎不一致：{ $gaps }。
rcheck-line = R 与 Python：{ $check }
