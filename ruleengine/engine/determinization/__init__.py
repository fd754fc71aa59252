"""Deals again all that one seat does not know."""
