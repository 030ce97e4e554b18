"""A study's report. Every sentence is a message in report.ftl, chosen by a fixed rule."""
