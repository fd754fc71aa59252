"""The strength of every card, by experiment."""
