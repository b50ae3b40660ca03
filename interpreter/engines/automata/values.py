"""Sensed values as JSON, which the checker reads too."""

from ...core.readings import MAX_DEPTH as MAX_DEPTH
from ...core.readings import from_json as from_json
from ...core.readings import frozen as frozen
from ...core.readings import to_json as to_json
