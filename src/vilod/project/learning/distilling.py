"""The fast learner's labels for the pool, for a full detector to learn from."""

from collections.abc import Sequence
from dataclasses import replace

from vilod.core.vocabulary import OPEN
from vilod.learn import FAST, learner_named
from vilod.learn.base import Example, Model
from vilod.learn.teaching import as_far_as_known, teachers_labels
from vilod.project.history import chunks
from vilod.project.learning.examples import Lesson
from vilod.project.learning.versions import Versions
from vilod.project.library import Library
from vilod.store.schema import ImageRow

SLICE = 16


def pool_to_label(library: Library, most: int) -> list[ImageRow]:
    """In the order of their digests, so that the first are a fair sample. Copies count once."""
    columns = library.workspace.columns()
    free = (
        columns.learnable & columns.in_state(*OPEN) & ~columns.copies_of(columns.in_state("done"))
    )
    return library.rows(columns.id[columns.distinct(free)[:most]])


def distilled_examples(
    library: Library,
    versions: Versions,
    lesson: Lesson,
    examples: Sequence[Example],
    most: int,
    seed: int,
) -> list[Example]:
    """None of these labels is stored."""
    teacher, pool = (
        _teacher(library, versions, lesson, examples, seed),
        pool_to_label(library, most),
    )
    needs, first_group = replace(teacher.needs, pixels=True), max(e.group for e in examples) + 1
    taught: list[Example] = []
    for number, part in enumerate(chunks(pool, SLICE)):
        library.progress("Labeling the pool", number * SLICE, len(pool))
        rows = [row for row, _ in library.visit(lambda i: i.prepare(needs), part)]
        images = [library.see(row) for row in rows]
        for row, image, found in zip(rows, images, teacher.predict(images), strict=True):
            labels = teachers_labels(found, teacher.thresholds)
            if len(labels.boxes) or not len(labels.ignored):
                taught.append(
                    Example(image, labels, row.digest, first_group + len(taught), pseudo=True)
                )
    return as_far_as_known(taught, examples)


def _teacher(
    library: Library, versions: Versions, lesson: Lesson, examples: Sequence[Example], seed: int
) -> Model:
    """The model in use if it is the fast learner's and up to date; else one that is not kept."""
    if versions.is_up_to_date(lesson):
        return versions.require().model
    return learner_named(FAST).fit(examples, None, seed, library.progress).model
