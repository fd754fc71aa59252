"""The web table. Imports go one way: `server`, `routes`, `tables`, `bots`.

`scene` says what a seat's page draws, and `static` is the page itself.
"""
