bundle-help = Analyse the study and pack it into a zip file with checksums, so that anyone can verify it.

    A text that was not imported as publishable is replaced by its hash. API keys and teachers' names are left out.
bundle-help-out = The file to write.  [default: results/bundle.zip]
bundle-wrote = Wrote { $path } ({ $files } files).
    The texts of { $withheld } of the { $essays } essays are withheld.
    Publish this SHA-256 with it: { $sha256 }
bundle-check-names = Essay ids, sources, server addresses and the reasons for deviations are included exactly as you typed them. Check that they do not name anyone.
bundle-not-zip = The file name { $file } must end in .zip.
bundle-holds-key = { $file } contains the API key from { $variable }, so no bundle was written.
    Remove the key from that file, then run the command again.
bundle-outside = { $file } is outside the study folder. Copy it into the folder, update study.toml, and register the change as an amendment.
bundle-readme = This is a probe-stats study, packed for publication. Open results/report.html to read it.

    To check the files and recompute every figure:  probe-stats verify THIS.zip
    To check only the files, after unpacking:       sha256sum -c SHA256SUMS
    To refit absolute scores with R alone:          Rscript results/replicate.R

    A text that may not be published is replaced by [withheld sha256:...]. Anyone who has the text
    can match it by that hash. Reviewers are numbered, and people's notes are left out.
