"""Equations, responses, and the Stan program that is written from them."""
