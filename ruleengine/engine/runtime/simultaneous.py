"""The old name of `Machine.start_together`."""

from ruleengine.engine.runtime.machine import Machine

start = Machine.start_together
