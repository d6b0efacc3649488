"""Study files: what they ask for, the designs that they simulate, and `gazefit check`."""
