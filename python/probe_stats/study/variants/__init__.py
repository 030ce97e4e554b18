"""Make, import and measure the variants."""
