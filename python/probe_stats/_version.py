__version__ = "0.2.0"

# The version of the statistical methods. A release that changes a published figure raises it, and
# lists the change in study/bundle/corrections.py.
METHOD = 3
