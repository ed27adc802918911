"""Paints a drawing, for the screen and for files."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from workup.charts.colours import Colours
from workup.gui.graph.drawing import HALF_NODE, Drawing, Mark, Role
from workup.gui.graph.layout import NODE_HEIGHT, NODE_WIDTH
from workup.model.arrays import Floats

LEGIBLE = 0.6
"""Below this zoom the nodes that matter get tags, which do not shrink."""
_SMALLEST_TEXT = 0.42
_MOST_SMOOTH_EDGES, _MOST_STRESSED_EDGES, _MOST_TAGS = 800, 200, 60
_CENTRED, _ELIDE = Qt.AlignmentFlag.AlignCenter, Qt.TextElideMode.ElideRight


@dataclass
class Scene:
    drawing: Drawing
    marks: dict[str, Mark] = field(default_factory=dict)
    selected: str = ""
    found: Sequence[str] | None = None
    """What a search matches; None without one."""


def role_colours(role: Role | None, colours: Colours) -> tuple[str, str, str]:
    """Fill, border and text."""
    return {
        Role.TARGET: (colours.accent, colours.accent, colours.on_accent),
        Role.NEXT: (colours.card, colours.choices[0], colours.choices[0]),
        Role.FINDING: (colours.card, colours.good, colours.good),
        None: (colours.tint, colours.faint, colours.text),
    }[role]


def paint_scene(painter: QPainter, scene: Scene, colours: Colours, zoom: float, visible: QRectF) -> None:
    """The painter is already scaled by `zoom`, and `visible` is in the drawing's own units."""
    drawing = scene.drawing
    low, high = np.array([[visible.left(), visible.top()], [visible.right(), visible.bottom()]])
    seen = ((drawing.arrows.max(axis=1) >= low) & (drawing.arrows.min(axis=1) <= high)).all(axis=1)
    stressed = (drawing.edges == drawing.index.get(scene.selected, -1)).any(axis=1)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, int(seen.sum()) <= _MOST_SMOOTH_EDGES)
    stressed &= stressed.sum() <= _MOST_STRESSED_EDGES
    quiet = colours.faint if zoom >= LEGIBLE else colours.border
    _paint_arrows(painter, drawing.arrows[seen & ~stressed], quiet, zoom)
    _paint_arrows(painter, drawing.arrows[seen & stressed], colours.accent, zoom)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    near = ((drawing.centres + HALF_NODE >= low) & (drawing.centres - HALF_NODE <= high)).all(axis=1)
    found = None if scene.found is None else set(scene.found)
    for index in np.flatnonzero(near).tolist():
        node, (x, y) = drawing.nodes[index], drawing.centres[index].tolist()
        area = QRectF(x - NODE_WIDTH / 2, y - NODE_HEIGHT / 2, NODE_WIDTH, NODE_HEIGHT)
        mark = scene.marks.get(node.name)
        painter.setOpacity(1)
        if found is not None and node.name not in found and node.name != scene.selected:
            # Or the arrows beneath would show through the dimmed node.
            painter.fillRect(area, QColor(colours.card))
            painter.setOpacity(0.5)
        if zoom < 0.1:
            painter.fillRect(area, QColor(role_colours(mark.role if mark else None, colours)[1]))
            continue
        _paint_box(painter, area, node.kind, mark, colours, node.name == scene.selected and zoom >= LEGIBLE)
        if zoom >= _SMALLEST_TEXT:
            _paint_text(painter, area.adjusted(4, 2, -4, -2), node.label, mark, colours)
    painter.setOpacity(1)


def tags(scene: Scene, font: QFont, points: Floats, room: QRectF) -> dict[str, tuple[QRectF, str]]:
    """The area and text of each tag that has room, given the nodes' `points` on the screen."""
    metrics = QFontMetrics(sized(font, 11, bold=True))
    wanted = dict.fromkeys([scene.selected, *(scene.marks if scene.found is None else scene.found)])
    placed: dict[str, tuple[QRectF, str]] = {}
    for name in [name for name in wanted if name in scene.drawing.index][:_MOST_TAGS]:
        index, mark = scene.drawing.index[name], scene.marks.get(name)
        if not room.contains(point := QPointF(*points[index])):
            continue
        text = f"{mark.role.sign if mark else ''} {scene.drawing.nodes[index].label}"
        text = metrics.elidedText(" ".join(text.split()), _ELIDE, 170)
        area = QRectF(0, 0, metrics.horizontalAdvance(text) + 12, 18)
        area.moveCenter(point)
        area.moveLeft(max(min(area.left(), room.right() - area.width() - 4), 4))
        for moved in (area.translated(0, step) for step in (0, 6, -6, 12, -12, 21, -21, 28, -28)):
            clear = not any(moved.adjusted(-2, -2, 2, 2).intersects(other) for other, _ in placed.values())
            if clear and room.contains(moved):
                placed[name] = moved, text
                break
    return placed


def paint_tag(
    painter: QPainter, area: QRectF, text: str, mark: Mark | None, colours: Colours, ring: bool
) -> None:
    _paint_box(painter, area, "chance", mark, colours, ring)
    painter.setFont(sized(painter.font(), 11, bold=True))
    painter.setPen(QColor(role_colours(mark.role if mark else None, colours)[2]))
    painter.drawText(area, _CENTRED, text)


def sized(font: QFont, pixels: int, bold: bool = False) -> QFont:
    made = QFont(font)
    made.setPixelSize(pixels)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Hinted letters are spaced for one size only.
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return made


def _paint_arrows(painter: QPainter, arrows: Floats, colour: str, zoom: float) -> None:
    # Width 0 is one pixel at any zoom, and many times quicker to draw.
    painter.setPen(QPen(QColor(colour), 1.2 if zoom >= LEGIBLE and len(arrows) < 200 else 0))
    painter.drawLines([QLineF(*line) for line in arrows.reshape(-1, 4).tolist()])
    if zoom < 0.15:
        return
    tips, back = arrows[:, 1], arrows[:, 0] - arrows[:, 1]
    back = back * max(8, 4 / zoom) / np.linalg.norm(back, axis=1, keepdims=True)
    side = back[:, ::-1] * (0.42, -0.42)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    for head in np.stack([tips, tips + back + side, tips + back - side], axis=1).tolist():
        painter.drawPolygon([QPointF(*corner) for corner in head])


def _paint_box(
    painter: QPainter, area: QRectF, kind: str, mark: Mark | None, colours: Colours, ring: bool
) -> None:
    fill, border, _ = role_colours(mark.role if mark else None, colours)
    if ring:
        painter.setPen(QPen(QColor(colours.text), 1.5))
        painter.setBrush(QColor(colours.card))
        painter.drawRoundedRect(area.adjusted(-3, -3, 3, 3), 8, 8)
    painter.setPen(QPen(QColor(border), 1.5 if mark else 0))
    painter.setBrush(QColor(fill))
    if kind == "utility":
        inner, middle = area.adjusted(10, 0, -10, 0), area.center().y()
        left, right = QPointF(area.left(), middle), QPointF(area.right(), middle)
        painter.drawPolygon(
            [left, inner.topLeft(), inner.topRight(), right, inner.bottomRight(), inner.bottomLeft()]
        )
    elif kind == "decision":
        painter.drawRect(area)
        painter.drawRect(area.adjusted(2.5, 2.5, -2.5, -2.5))
    else:
        painter.drawRoundedRect(area, 6, 6)


def _paint_text(painter: QPainter, area: QRectF, label: str, mark: Mark | None, colours: Colours) -> None:
    ink = role_colours(mark.role if mark else None, colours)[2]
    painter.setFont(sized(painter.font(), 12, bold=mark is not None))
    words, width = label.split(), int(area.width())
    if mark:
        lines = [" ".join(words), " ".join(mark.note.split())]
    else:
        advance, cut = painter.fontMetrics().horizontalAdvance, 1
        while cut < len(words) and advance(" ".join(words[: cut + 1])) <= width:
            cut += 1
        lines = [" ".join(part) for part in (words[:cut], words[cut:]) if part]
    top = area.center().y() - 7.5 * len(lines)
    for index, line in enumerate(lines):
        if mark and (index or painter.fontMetrics().horizontalAdvance(line) > width):
            painter.setFont(sized(painter.font(), 11 if index else 10, bold=not index))
        painter.setPen(QColor(ink if index or (mark and mark.role is Role.TARGET) else colours.text))
        text = painter.fontMetrics().elidedText(line, _ELIDE, width)
        painter.drawText(QRectF(area.left(), top + 15 * index, width, 15), _CENTRED, text)
