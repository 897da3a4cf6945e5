import json


def test_a_campaign_is_opened_reviewed_and_ended(vilod, small_project):
    def campaign(*arguments):
        return vilod("campaign", *arguments, "--project", small_project.folder)

    assert "Can't set batch" in campaign("open", "Cats", "batch=0").stderr
    opened = campaign("open", "Cats", "batch=1", "--within", "pictures/01.png", "--json")
    link = json.loads(opened.stdout)["link"]
    assert f"open, round 1\t/open/crowd/{link}" in campaign("advance", 1).stdout
    assert campaign("queue", 1, "--all").stdout.startswith("1\tmark\topen\t01.png")
    assert "takes `boxes`" in campaign("settle", 1, 1, "3").stderr
    campaign("settle", 1, 1, '{"boxes": []}')
    assert "ended (owner)" in campaign("change", 1, "--state", "ended").stdout
    assert small_project.campaigns.images(1, "learned") == [2]
