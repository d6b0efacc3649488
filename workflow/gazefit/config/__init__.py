"""Study files: their shared schema, and how they are loaded."""
