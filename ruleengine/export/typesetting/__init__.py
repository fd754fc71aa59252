"""Typesets a game's text and pictures with Typst, and designs the faces of its components."""

from ruleengine.export.typesetting.batches import batches
from ruleengine.export.typesetting.faces import face_data, runs
from ruleengine.export.typesetting.typesetter import Typeset, typeset

__all__ = ["Typeset", "batches", "face_data", "runs", "typeset"]
