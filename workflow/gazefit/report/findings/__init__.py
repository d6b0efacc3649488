"""What a study's fits and trials show: the numbers that figures and reports present."""
