"""Which games `verify` plays next."""
