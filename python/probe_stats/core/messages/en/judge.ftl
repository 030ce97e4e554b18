judge-help-allow-commands = Let the "command" and "python" judges in study.toml run programs on this computer.
judge-not-allowed = The judge { $judge } runs a program on this computer: { $program }
    If you trust it, run the command again with --allow-commands. In Python: Study(path, allow_commands=True).
judge-in-bundle = This folder is a bundle, so the program of the judge { $judge } is never run from it.
    To score again, start a study of your own.
judge-bad-command = should be a program and its arguments, such as ["python", "grade.py"].
judge-bad-entry-point = should be a module and a function, such as "grade:score", not { $given }.
judge-not-found = { $judge }: the program { $program } was not found, or cannot be run.
    In `command`, give the program and each argument separately, such as ["python", "grade.py"].
judge-not-started = { $judge }: the program { $program } did not start: { $cause }
judge-failed = { $judge }: a call failed. { $cause }
judge-no-reply = The program gave no usable reply (exit status { $status }). Its last error line: { $said }
judge-not-utf8 = The program's output is not UTF-8.
judge-awaited = { $judge }: { $n } scores are awaited. Send the grader { $path }, and import what comes back.
judge-none-external = No judge in study.toml has provider = "external", so there are no scores to import.
judge-unknown-code = { $place }: { $code } is not the code of a text in this study.
    It may be mistyped, or the text or the judge may have changed since it was sent. Nothing was recorded.
judge-second-score = { $place }: this code already has a different answer, in this file or on record.
    A recorded score is never replaced. Remove the row. Nothing was recorded.
judge-off-scale = { $place }: the score { $given } is outside the study's scale of { $scale }.
judge-bad-winner = { $place }: the winner should be A, B or tie, not { $given }.
judge-score-and-failure = { $place }: the row has both an answer and a failure. Keep one of them.
judge-mark-failure = If the grader cannot score this text, leave the score empty and write the reason in the column "failure".
judge-imported = Recorded: { $recorded }. On record already: { $unchanged }. Empty: { $empty }.
judge-pilot-table = To put these scores in the pilot's table, run your `score --pilot` command again.
judge-import-alone = --import only records a file. Use it without --dry-run, --pilot and --n.
