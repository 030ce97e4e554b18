bundle-help = Analyse the study and pack it into a zip file with checksums, so that anyone can verify it.

    By default the essays, and the replies' quotations of them, are withheld and replaced by hashes. The protocol requires them to be open: import the essays with `corpus import --publishable` if you have the right to publish them. API keys and teachers' names are left out.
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
    CODEBOOK.txt explains every file and column, and CITATION.cff says how to cite the study.

    To check the files and recompute every figure:  probe-stats verify THIS.zip
    To recompute the gate's QWK too:                add --asap training_set_rel3.tsv
    To compare it with a study of your own:         probe-stats compare THIS.zip YOUR-STUDY
    To check only the files, after unpacking:       sha256sum -c SHA256SUMS
    To refit absolute scores with R alone:          Rscript results/replicate.R

    A text that may not be published is replaced by [withheld sha256:...]. Anyone who has the text
    can match it by that hash. Reviewers are numbered, and people's notes are left out.
bundle-readme-withheld = The texts of { $withheld } of the { $essays } essays are withheld, with their variants and the replies'
    quotations of them. So the results can be recomputed, but those essays cannot be scored again.
bundle-help-author = An author for CITATION.cff. Can be repeated.
bundle-not-open = This bundle does not meet the protocol, which requires open texts and raw replies. To include them, import the essays again with `corpus import FILE --publishable`, then run `bundle` again. Do that only if the corpus's licence or the essays' writers (for a child, a parent) allow it. If not, say in your paper that the texts are withheld.
bundle-licence = The bundle names no licence. Choose one that the essays' terms allow, and state it where you publish.
bundle-no-author = CITATION.cff gives the author as "anonymous". To be named, add --author NAME.
bundle-citation-message = If you use these data, please cite them as below.
bundle-citation-abstract = The design, records and results of a study of how essay graders respond to surface changes, packed with probe-stats { $version }.
