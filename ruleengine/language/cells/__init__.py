"""`ROW.COLUMN=VALUE`: one cell of a table, set by a call as if it were an option.

The compiler says which cells there are and what each may hold. The change itself is a variant.
"""
