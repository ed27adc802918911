"""The icon in the formats that desktops want, drawn from the one SVG file."""

import shutil
import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgRenderer

_ICO_SIZES = (16, 24, 32, 48, 64, 256)
_ICNS_TYPES = {32: b"ic11", 64: b"ic12", 128: b"ic07", 256: b"ic08", 512: b"ic09", 1024: b"ic10"}


def draw(svg: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(svg, folder / "workup.svg")
    (folder / "workup.png").write_bytes(_png(svg, 256))
    (folder / "workup.ico").write_bytes(_ico(svg))
    (folder / "workup.icns").write_bytes(_icns(svg))


def _png(svg: Path, size: int) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(svg)).render(painter)
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def _ico(svg: Path) -> bytes:
    """Qt writes one size to a file, and Windows scales a single size badly."""
    directory, pictures = struct.pack("<HHH", 0, 1, len(_ICO_SIZES)), b""
    start = len(directory) + 16 * len(_ICO_SIZES)
    for size in _ICO_SIZES:
        png, side = _png(svg, size), size % 256  # the format writes 256 as 0
        directory += struct.pack("<BBBBHHII", side, side, 0, 0, 1, 32, len(png), start + len(pictures))
        pictures += png
    return directory + pictures


def _icns(svg: Path) -> bytes:
    def chunk(kind: bytes, content: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(content)) + content

    return chunk(b"icns", b"".join(chunk(kind, _png(svg, size)) for size, kind in _ICNS_TYPES.items()))
