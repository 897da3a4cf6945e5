import json

from vilod.project.campaigns.campaign_records import NewCampaign


def test_the_widget_is_set_up_from_the_command_line(vilod, small_project):
    link = small_project.campaigns.open(NewCampaign(title="Cats")).link
    command = ("widget", 1, "--project", small_project.folder, "--site")
    made = json.loads(vilod(*command, "https://example.org/a", "--new-secret", "--json").stdout)
    assert made["script"] == f"/open/crowd/{link}/widget.js"
    assert small_project.widgets.verify(made["secret"], "made up").reason == "unknown"

    refused = vilod(*command, "*.example.org")
    assert (refused.returncode, "not a site's address" in refused.stderr) == (1, True)
    assert small_project.widgets.of(1).origins == ["https://example.org"]
