site_name: probe-stats
site_description: How many points an LLM essay grader gives or takes when only the surface changes
strict: true
use_directory_urls: false
hooks: [docs/hooks.py]
exclude_docs: |
  hooks.py
  __pycache__/
watch: [README.zh.md, CONTRIBUTING.md]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # the site loads nothing from another host
  features: [navigation.sections, navigation.footer, search.highlight, content.code.copy]
extra_css: [manual.css]

plugins:
  - search:
      # jieba puts a zero-width space between Chinese words.
      separator: '[\s\u200b\-,:!=\[\]()"`/，。、：；（）]+|\.(?!\d)'

markdown_extensions:
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      # The same anchors as on GitHub, also for Chinese headings.
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }

nav:
  - Start: index.md
  - install.md
  - Tutorials:
      - tutorials/school.md
      - tutorials/student.md
      - 中文指南: README.zh.md
      - tutorials/statistician.md
      - Analyse real scores: tutorials/example.md
      - tutorials/replicator.md
  - How to run a study:
      - how-to/study.md
      - how-to/judges.md
      - how-to/gate.md
      - how-to/essays.md
      - how-to/variants.md
      - how-to/review.md
      - how-to/register.md
      - how-to/score.md
      - how-to/teachers.md
      - how-to/report.md
      - how-to/publish.md
  - How to analyse a table:
      - how-to/fit.md
      - how-to/questions.md
      - how-to/audit.md
      - how-to/paper.md
      - how-to/power.md
      - how-to/agreement.md
  - Evidence:
      - methods.md
      - validation.md
      - real-model.md
  - Reference:
      - reference/commands.md
      - reference/settings.md
      - reference/results.md
      - reference/records.md
      - reference/files.md
      - reference/python.md
      - reference/r.md
      - reference/protocol.md
      - reference/glossary.md
  - Development:
      - architecture.md
      - CONTRIBUTING.md
