__version__ = "0.1.0"

# The version of the statistical methods. A correction that changes a published figure raises it,
# and keeps the old computation for `verify`. docs/methods.md lists what each version corrected.
METHOD = 2
FIRST_METHOD = 1
