"""A save for Tabletop Simulator, with its images. docs/export.md lists the format's sources."""

from ruleengine.export.tts.addresses import hosted_base
from ruleengine.export.tts.save import Save, write_save

__all__ = ["Save", "hosted_base", "write_save"]
