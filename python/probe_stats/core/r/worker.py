"""The worker process that embeds R through rpy2. Run as a script; imports nothing of the package.

R lives apart from the main process because embedded R swallows Ctrl-C and breaks in threads.
Each line of standard input is a JSON call; each reply is a line of JSON that R wrote.
"""

import importlib
import json
import os
from array import array
from typing import Any

REPLY_MARK = "probestats:"
# R takes the path from the environment as bytes; under LC_ALL=C it cannot open one given as text.
LOAD_ENGINE = (
    "local({ e <- new.env(parent = globalenv()); "
    "sys.source(Sys.getenv('PROBE_STATS_SOURCE'), e, keep.source = FALSE); e })"
)


def _to_r(value: Any, r: Any) -> Any:
    """Objects are named lists, arrays of scalars are vectors, and null in a vector is NA."""
    if value is None:
        return r.NULL
    if isinstance(value, dict):
        named = r.ListSexpVector([_to_r(item, r) for item in value.values()])
        if value:
            named.do_slot_assign("names", r.StrSexpVector(list(value)))
        return named
    items = value if isinstance(value, list) else [value]
    kinds = set(map(type, items)) - {type(None)}
    if kinds & {dict, list}:
        return r.ListSexpVector([_to_r(item, r) for item in items])
    if kinds == {str}:
        return r.StrSexpVector([r.NA_Character if item is None else item for item in items])
    if kinds == {bool}:
        return r.BoolSexpVector([r.NA_Logical if item is None else item for item in items])
    numbers = array("d", [float("nan") if item is None else item for item in items])
    return r.FloatSexpVector(numbers)  # an array is copied at once, a list item by item


def main() -> None:
    requests = os.fdopen(os.dup(0), encoding="ascii")
    replies = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    # rpy2 would start R twice more, for 0.3 s of every fit, to learn the variables that `R CMD` has
    # already set, and 3.5.17 then garbles one of several lines. It has no public way to skip that.
    situation: Any = importlib.import_module("rpy2.situation")
    situation.r_ld_library_path_from_subprocess = lambda _: os.environ.get("LD_LIBRARY_PATH", "")
    r: Any = importlib.import_module("rpy2.rinterface")
    r._getrenvvars = lambda *_, **__: ()

    r.embedded.set_initoptions(("R", "--quiet", "--no-save", "--no-restore", "--no-init-file"))
    r.initr(interactive=False)
    engine = r.evalr(LOAD_ENGINE)
    reply = '{"value":null}'
    while True:
        print(REPLY_MARK + reply, file=replies, flush=True)
        if not (line := requests.readline()):
            os._exit(0)
        name, arguments = json.loads(line)
        reply = engine["bridge_call"](name, _to_r(arguments, r))[0]


if __name__ == "__main__":
    main()
