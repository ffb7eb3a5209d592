"""The commands that train the shipped weights and measure the documented figures."""
