import json

import numpy as np

from vilod.project.reviewing.objects import Found


def test_an_object_is_listed_accepted_and_its_image_finished(vilod, small_project):
    small_project.objects.add({1: Found(np.array([[5, 5, 40, 40]]), np.array([0.7]))}, "words")

    def review(*arguments):
        return vilod("review", *arguments, "--project", small_project.folder)

    [found] = json.loads(review("other", "--json").stdout)["objects"]
    assert "needs a class" in review("accept", found["id"]).stderr
    assert review("accept", found["id"], "--class", "dog").stdout.startswith("1 changed")
    assert review("finish", 1, 2).stdout.startswith("1 done, 1 left")
    assert [box.class_id for box in small_project.labels.card(1).boxes] == [2]


def test_an_empty_answer_says_what_was_asked(vilod, small_project):
    def said(*arguments):
        return vilod(*arguments, "--project", small_project.folder).stdout

    assert "meets the filter" in said("suggest", "--strategy", "random", "--name", "nope")
    small_project.objects.add(
        {1: Found(np.array([[5, 5, 40, 40]]), np.ones(1), np.ones(1), words=["cat"])}, "words"
    )
    small_project.label_found()
    assert "from a search: 1 image" in said("autolabel", "--report")
