"""A study's report. Every sentence is a template in wording.*.toml, chosen by a fixed rule."""
