"""What the operating system and SQLite say of a failure, which Python gives only in English."""

from __future__ import annotations

import errno

from ruleengine.i18n.messages import Message, msg_in

_BY_CODE: dict[object, Message] = {
    errno.EACCES: msg_in("system error", "Permission denied"),
    errno.EADDRINUSE: msg_in("system error", "Address already in use"),
    errno.EADDRNOTAVAIL: msg_in("system error", "Cannot assign requested address"),
    errno.EBUSY: msg_in("system error", "Device or resource busy"),
    errno.EEXIST: msg_in("system error", "File exists"),
    errno.EFBIG: msg_in("system error", "File too large"),
    errno.EINVAL: msg_in("system error", "Invalid argument"),
    errno.EIO: msg_in("system error", "Input/output error"),
    errno.EISDIR: msg_in("system error", "Is a directory"),
    errno.ELOOP: msg_in("system error", "Too many levels of symbolic links"),
    errno.EMFILE: msg_in("system error", "Too many open files"),
    errno.ENAMETOOLONG: msg_in("system error", "File name too long"),
    errno.ENOENT: msg_in("system error", "No such file or directory"),
    errno.ENOSPC: msg_in("system error", "No space left on device"),
    errno.ENOTDIR: msg_in("system error", "Not a directory"),
    errno.EPERM: msg_in("system error", "Operation not permitted"),
    errno.EROFS: msg_in("system error", "Read-only file system"),
    "SQLITE_CANTOPEN": msg_in("system error", "unable to open database file"),
    "SQLITE_CORRUPT": msg_in("system error", "database disk image is malformed"),
    "SQLITE_FULL": msg_in("system error", "database or disk is full"),
    "SQLITE_NOTADB": msg_in("system error", "file is not a database"),
    "SQLITE_READONLY": msg_in("system error", "attempt to write a readonly database"),
}


def reason_of(fault: BaseException) -> Message | str:
    """Why a call failed, for a `{reason}` gap. A rare failure keeps the system's own words.

    An exception that was raised with a `Message` gives that message.
    """
    if fault.args and isinstance(fault.args[0], Message):
        return fault.args[0]
    if isinstance(fault, FileNotFoundError) and "No usable temporary directory" in str(fault):
        return msg_in("system error", "the temporary folder is full, or cannot be written to")
    code = getattr(fault, "sqlite_errorname", None) or getattr(fault, "errno", None)
    return _BY_CODE.get(code) or getattr(fault, "strerror", None) or str(fault)
