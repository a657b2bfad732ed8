"""Single-key shortcuts, whatever the input method makes of them."""

from PySide6.QtGui import QKeyEvent

from engine.core.numerals import plain

_KANA = str.maketrans("みきはぬふあほ", "ngf123-")  # what those keys give with kana input


def plain_key(event: QKeyEvent) -> int:
    """The key that was pressed, though it came as a full-width character or as kana."""
    text = event.text()
    sign = plain(text.translate(_KANA)).upper() or " "
    # Qt's code for a printable key is its capital's.
    return ord(sign) if not text.isascii() and len(sign) == 1 and sign.isascii() else event.key()
