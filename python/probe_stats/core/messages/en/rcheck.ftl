rcheck-unchecked = Only Python computed these figures, so they are unchecked. { $error }
rcheck-disagree = The engines disagree: { $gaps }.
rcheck-line = R and Python: { $check }
