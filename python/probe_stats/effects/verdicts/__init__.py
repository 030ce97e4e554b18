"""The protocol's claims, and the fixed rules that decide them."""
