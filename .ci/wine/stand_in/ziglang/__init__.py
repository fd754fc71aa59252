"""Stands in for Zig's Windows build, which Wine 8 cannot run. `systems.CrossCompiler` answers."""
