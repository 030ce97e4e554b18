"""A study: its folder, its steps, its forms, its report and its bundle."""
