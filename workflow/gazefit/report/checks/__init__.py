"""What the report shows and says of the checks."""
