bundle-help-out = The file to write.  [default: results/bundle.zip]
bundle-wrote = Publish this SHA-256 with the bundle: { $sha256 }
bundle-file = Bundle of { $n } files
bundle-not-zip = The file name { $file } must end in .zip.
bundle-holds-key = { $file } contains the API key from { $variable }, so no bundle was written.
    Remove the key from that file, then run the command again.
bundle-readme = This is a probe-stats study, packed for publication. Open results/report.html to read it.
    CODEBOOK.txt explains every file and column, and CITATION.cff says how to cite the study.

    To check the files and recompute every figure:  probe-stats verify THIS.zip
    To recompute the gate's QWK too:                add --asap training_set_rel3.tsv
    To compare it with a study of your own:         probe-stats compare THIS.zip YOUR-STUDY
    To check only the files, after unpacking:       sha256sum -c SHA256SUMS
    To refit absolute scores with R alone:          Rscript results/replicate.R

    Essays have neutral codes, reviewers are numbered, and people's notes are left out. A text that
    may not be published is replaced by [withheld sha256:...], by which anyone who has it can match
    it. One that could be guessed is replaced by [withheld hmac:...], whose key the authors keep.
bundle-readme-registered = results/preregistration.md was written again from registration.json, with the codes.
bundle-help-author = An author for CITATION.cff. Can be repeated.
bundle-not-open = The protocol asks for open texts and raw replies. To include them, mark the essays as publishable, then make the bundle again. Do that only if the corpus's licence or the essays' writers (for a child, a parent) allow it. If not, say in your paper that the texts are withheld.
bundle-licence = The bundle names no licence. Choose one that the essays' terms allow, and state it where you publish.
bundle-no-author = CITATION.cff gives the author as "anonymous". To be named, give your name.
bundle-citation-message = If you use these data, please cite them as below.
bundle-citation-abstract = The design, records and results of a study of how essay graders respond to surface changes, packed with probe-stats { $version }.
bundle-help = Analyse the study and pack it into a zip file with checksums, so that anyone can verify it.

    Essays appear under neutral codes. Their texts and the judges' replies are withheld, unless you import them with `corpus import --publishable`. The command first shows the free text that will be published, and in a terminal asks you to confirm.
bundle-help-yes = Write the file without asking.
bundle-readme-withheld = The texts of { $withheld } of the { $essays } essays are withheld, with their variants and the judges' replies.
    So the results can be recomputed, but those essays cannot be scored again.
bundle-open = The bundle has the texts of all { $essays } essays.
bundle-text = The bundle will contain this free text. Check that it names nobody and holds no secret.
bundle-text-title = Title:
bundle-text-sources = Sources of the essays:
bundle-text-reasons = Reasons for deviations:
bundle-text-names = Names and settings of judges and conditions:
bundle-text-models = Models and their fingerprints:
bundle-text-file = Changed or added lines of { $file }:
bundle-text-line = {"  "}{ $text }
bundle-text-more = … and { $n } more. Please read the file.
bundle-text-essays = { $n } publishable { PLURAL($n, "essay", "essays") } in full, with titles, tasks, variants and the judges' replies (but not these ids):
bundle-confirm = Write the bundle?
bundle-withheld = (withheld)
bundle-no-source = The essays' recorded source may be a file's name, so it is left out. To name the source, give it when you import them again.
bundle-cannot-score = Some of these texts were withheld from the bundle, so they cannot be scored again. Nothing was sent.
    Start a study of your own with the bundle's settings, and import essays whose texts you have.
