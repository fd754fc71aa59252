"""Says what to install when an adapter's library is missing."""

from __future__ import annotations

from ruleengine.i18n import msg


def missing(package: str, extra: str) -> ModuleNotFoundError:
    message = msg(
        "this adapter needs {package}: run `pip install {package}`, "
        'or `pip install ".[{extra}]"` in ruleengine\'s folder',
        package=package,
        extra=extra,
    )
    return ModuleNotFoundError(str(message))
