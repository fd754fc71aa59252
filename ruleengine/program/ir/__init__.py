"""The intermediate representation: typed expressions, and instructions with their origins."""
