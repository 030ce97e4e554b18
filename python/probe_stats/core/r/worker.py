"""The worker process that embeds R through rpy2. Run as a script; imports nothing of the package.

R lives apart from the main process because embedded R swallows Ctrl-C and breaks in threads.
It answers each line of standard input, as `bridge_serve` does under Rscript.
"""

import os
import sys

REPLY_MARK = b"probestats:"
# R takes the path from the environment as bytes; under LC_ALL=C it cannot open one given as text.
LOAD_ENGINE = (
    "local({ library(methods); library(utils); library(stats); e <- new.env(parent = globalenv()); "
    "sys.source(Sys.getenv('PROBE_STATS_SOURCE'), e, keep.source = FALSE); e })"
)


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), encoding="ascii"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    from rpy2 import rinterface
    from rpy2.rinterface_lib import embedded

    options = ("R", "--quiet", "--no-save", "--no-restore", "--no-init-file")
    embedded.set_initoptions(options)  # type: ignore[arg-type]
    os.environ["R_DEFAULT_PACKAGES"] = "utils"  # for the Rscript that tells rpy2 R's variables
    rinterface.initr(interactive=False)
    engine: rinterface.SexpEnvironment = rinterface.evalr(LOAD_ENGINE)  # type: ignore[assignment]
    reply = engine["bridge_greeting"]()
    while True:
        replies.write(REPLY_MARK + reply[0].encode() + b"\n")
        replies.flush()
        if not (line := requests.readline()):
            sys.exit()
        reply = engine["bridge_answer"](line)


if __name__ == "__main__":
    main()
