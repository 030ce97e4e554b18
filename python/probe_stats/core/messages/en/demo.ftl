demo-help = Run a whole study of twelve model-written essays with two simulated judges.

    It needs no API key and no network. It writes to DIR, by default probe-stats-demo.
demo-not-empty = { $folder } is not empty. Name a new folder for the demo.
demo-imported = Imported { $n } model-written essays and their rewrites.
demo-frozen = Froze the sample, and scripted the template openings and the typos.
demo-reviewed = Recorded { $n } model-labelled reviews.
demo-scored = Registered the study, and had two simulated judges score it.
demo-rated = Recorded { $n } model-labelled ratings in place of teachers'.
