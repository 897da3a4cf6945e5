"""A project's tables, one file for each feature. A change needs a migration.

Each file must be imported here, or `Row.metadata` lacks its tables.
"""

from vilod.store.schema.auto import AuditRow, FindingRow, RunImageRow, RunRow
from vilod.store.schema.base import Row
from vilod.store.schema.images import ImageRow, ImportRow, OriginalRow, PointRow, SketchRow
from vilod.store.schema.labels import BoxRow, ChangeRow, ChecklistRow, ClassRow
from vilod.store.schema.models import ChoiceRow, ModelRow, PredictionRow, SuggestionRow
from vilod.store.schema.objects import (
    ClasserRow,
    CutoutRow,
    ExampleRow,
    ObjectRow,
    ObjectViewRow,
    PreviewRow,
    SearchRow,
    VerdictRow,
    WordSearchRow,
)
from vilod.store.schema.projects import AuthorRow, JobRow, ProjectRow

__all__ = [
    "AuditRow",
    "AuthorRow",
    "BoxRow",
    "ChangeRow",
    "ChecklistRow",
    "ChoiceRow",
    "ClassRow",
    "ClasserRow",
    "CutoutRow",
    "ExampleRow",
    "FindingRow",
    "ImageRow",
    "ImportRow",
    "JobRow",
    "ModelRow",
    "ObjectRow",
    "ObjectViewRow",
    "OriginalRow",
    "PointRow",
    "PredictionRow",
    "PreviewRow",
    "ProjectRow",
    "Row",
    "RunImageRow",
    "RunRow",
    "SearchRow",
    "SketchRow",
    "SuggestionRow",
    "VerdictRow",
    "WordSearchRow",
]
