"""Works out what a game needs on a real table. `export.inventory` puts the parts together."""
