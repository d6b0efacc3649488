"""Stojić, Orquin, Dayan, Dolan and Speekenbrink (2020), PNAS."""
