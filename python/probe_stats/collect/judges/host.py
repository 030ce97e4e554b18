"""The script that hosts a `python` judge: a line of JSON in, a line out, until its input ends."""

import json
import os
import pkgutil
import sys


def serve(entry_point: str) -> None:
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever the function prints or reads must stay out of this exchange.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = sys.stderr
    sys.path.insert(0, os.curdir)
    grade = pkgutil.resolve_name(entry_point)
    for question in questions:
        if (reply := grade(**json.loads(question))) is None:
            raise TypeError(f"{entry_point} returned None")
        if not isinstance(reply, str):
            reply = json.dumps(reply, ensure_ascii=False, default=float)  # such as NumPy's numbers
        answers.write(json.dumps(reply).encode() + b"\n")
        answers.flush()


if __name__ == "__main__":
    serve(sys.argv[1])
