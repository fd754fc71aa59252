"""Says what to install when an adapter's library is missing."""

from __future__ import annotations


def missing(package: str, extra: str) -> ModuleNotFoundError:
    return ModuleNotFoundError(
        f"this adapter needs {package}: run `pip install {package}`, "
        f'or `pip install ".[{extra}]"` in ruleengine\'s folder'
    )
