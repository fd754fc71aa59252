"""The pictures that a game names: found under its folder, checked, and made safe to pass on."""

from ruleengine.art.decoding import Picture
from ruleengine.art.gallery import Gallery, contents, prepared

__all__ = ["Gallery", "Picture", "contents", "prepared"]
