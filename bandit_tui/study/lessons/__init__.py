"""Tours, the quiz and playing by hand."""
