"""Non-interference testing: finds what a seat learns that the rules did not disclose.

A game is played again with other secrets, as a counterfactual. Each seat must observe the same in
both until something that differs is disclosed to it on purpose.
"""
