"""The pipeline log, as hosts write to it and as the character consults it."""

from pixie.turn.pipeline.access import PIPELINE_SEARCH_TOOL, PipelineLog
from pixie.turn.pipeline.lines import Line

__all__ = ["PIPELINE_SEARCH_TOOL", "Line", "PipelineLog"]
