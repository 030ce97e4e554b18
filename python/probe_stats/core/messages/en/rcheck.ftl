rcheck-unchecked = Only Python computed these figures, so they are unchecked. { $error }
rcheck-disagree = The engines disagree: { $gaps }.
rcheck-gap = { $what } is { $r } in R and { $python } in Python
rcheck-line = R and Python: { $check }
