"""A project's tables, one file for each feature. A change needs a migration.

Each file must be imported here, or `Row.metadata` lacks its tables.
"""

from vilod.store.schema.auto import AuditRow, FindingRow, RunImageRow, RunRow
from vilod.store.schema.base import Row
from vilod.store.schema.crowd import (
    CampaignImageRow,
    CampaignRoundRow,
    CampaignRow,
    HandoutRow,
    TaskRow,
    VolunteerRow,
)
from vilod.store.schema.images import ImageRow, ImportRow, OriginalRow, PointRow, SketchRow
from vilod.store.schema.labels import BoxRow, ChangeRow, ChecklistRow, ClassRow
from vilod.store.schema.models import (
    ChoiceRow,
    ModelRow,
    PredictionRow,
    SuggestionRow,
    WorkingSetRow,
)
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
from vilod.store.schema.serving import EndpointKeyRow, EndpointRow, QuestionRow, TrialRow
from vilod.store.schema.together import LeaseRow, ReviewRow
from vilod.store.schema.widgets import WidgetRow, WidgetTokenRow

__all__ = [
    "AuditRow",
    "AuthorRow",
    "BoxRow",
    "CampaignImageRow",
    "CampaignRoundRow",
    "CampaignRow",
    "ChangeRow",
    "ChecklistRow",
    "ChoiceRow",
    "ClassRow",
    "ClasserRow",
    "CutoutRow",
    "EndpointKeyRow",
    "EndpointRow",
    "ExampleRow",
    "FindingRow",
    "HandoutRow",
    "ImageRow",
    "ImportRow",
    "JobRow",
    "LeaseRow",
    "ModelRow",
    "ObjectRow",
    "ObjectViewRow",
    "OriginalRow",
    "PointRow",
    "PredictionRow",
    "PreviewRow",
    "ProjectRow",
    "QuestionRow",
    "ReviewRow",
    "Row",
    "RunImageRow",
    "RunRow",
    "SearchRow",
    "SketchRow",
    "SuggestionRow",
    "TaskRow",
    "TrialRow",
    "VerdictRow",
    "VolunteerRow",
    "WidgetRow",
    "WidgetTokenRow",
    "WordSearchRow",
    "WorkingSetRow",
]
