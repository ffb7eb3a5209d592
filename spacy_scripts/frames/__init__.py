"""Frame-semantic parsing: targets, the frames they evoke, and the spans that fill their roles."""
