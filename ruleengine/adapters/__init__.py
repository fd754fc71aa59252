"""Any game as another library's: `pettingzoo.env` and `openspiel.register`."""
