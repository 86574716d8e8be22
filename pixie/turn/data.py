"""The user owns the data: exporting it, correcting it and erasing it."""

from pixie.turn.part import Part


class Data(Part):
    pass
