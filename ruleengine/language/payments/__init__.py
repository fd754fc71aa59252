"""Moving, choosing and paying amounts, all lowered to routines of the core."""
