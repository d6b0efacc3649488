"""How `gazefit init` guesses what a table holds."""
