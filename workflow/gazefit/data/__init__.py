"""From a lab's files to validated trials."""
