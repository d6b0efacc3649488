"""What a study shows: its findings, figures and sentences."""
