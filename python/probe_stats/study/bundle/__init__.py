"""Pack a study into a bundle, and verify one."""
