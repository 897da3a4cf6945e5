"""The rules of a campaign, on pictures without a model: every task is to mark one."""

import io
import time

import pytest
from PIL import Image

from tests.support import box, draw_pictures
from vilod.core.errors import ConflictError, NotFoundError, SignInError, ThrottledError, VilodError
from vilod.project.campaigns import desk, disputes, handing
from vilod.project.campaigns.campaign_records import CampaignChange, CampaignSettings, NewCampaign
from vilod.project.campaigns.task_records import Answer, Mark
from vilod.project.mapping.map_records import CampaignStage, ImageFilter
from vilod.project.records import Edit
from vilod.simulation.crowding import NO_LIMITS
from vilod.simulation.volunteers import Truth

CAT = Answer(boxes=[Mark(class_id=1, x1=10, y1=10, x2=50, y2=40)])
ELSEWHERE = Answer(boxes=[Mark(class_id=2, x1=60, y1=50, x2=90, y2=70)])
UNCLEAR = Answer(unclear=True)


class Scene:
    """A campaign on the images 1 to 3. The images 4 to 7 are labelled with one cat each."""

    def __init__(self, project, within=None, **settings):
        self.project, self.crowd, self.campaigns = project, project.crowd, project.campaigns
        settings = CampaignSettings(**NO_LIMITS | {"seed": 0} | settings)
        campaign = self.campaigns.open(NewCampaign(title="Cats", settings=settings, within=within))
        self.id, self.link = campaign.id, campaign.link
        self.truth = Truth(project, [(card.id, []) for card in project.labels.cards()])
        self.advance()

    def advance(self):
        while self.campaigns.advance_some(train=lambda: None):
            pass

    def join(self, address=""):
        return self.crowd.join(self.link, address).key

    def trusted(self, address=""):
        key = self.join(address)
        for _ in range(3):
            self.do(key, CAT, known=True, kinds=["mark"])
        return key

    def do(self, key, answer, known=False, **options):
        """Answers one task, and returns its image. None if there is no task."""
        if task := self.crowd.take(self.link, key, known=known, **options).task:
            image_id = self.truth.recognise(self.crowd.picture(self.link, key, task.ticket))
            self.crowd.answer(self.link, key, task.ticket, answer)
            return image_id

    def do_all(self, key, answer, known=False):
        return list(iter(lambda: self.do(key, answer, known), None))

    @property
    def now(self):
        return self.campaigns.dashboard(self.id)


@pytest.fixture
def project(small_project, tmp_path):
    small_project.add(draw_pictures(tmp_path / "labelled", 4, seed=1))
    for image_id in range(4, 8):
        small_project.labels.save(image_id, Edit(boxes=[box()]))
    return small_project


def test_a_batch_of_corrected_images_becomes_labels_and_the_campaign_ends(project):
    scene = Scene(project, batch=2)
    people = [scene.trusted() for _ in range(4)]
    seen = [scene.do_all(key, CAT) for key in people]
    assert len(set(seen[0])) == 2 and seen == [seen[0]] * 3 + [[]]
    assert project.status().labeled == 4

    scene.advance()
    for card in project.labels.cards(seen[0]):
        assert (card.state, card.boxes) == ("done", [box(origin="crowd")])
    assert project.history(image_id=seen[0][0]).events[0].author == "(the crowd)"
    assert [len(scene.do_all(key, CAT)) for key in people] == [1, 1, 1, 0]
    scene.advance()
    now = scene.now
    assert (now.campaign.state, now.campaign.ending) == ("ended", "nothing_informative")
    assert [one.learned for one in now.rounds] == [2, 1, 0]
    assert (now.kinds[2].answers, now.kinds[2].hidden) == (9, 12)
    assert project.labels.undo(seen[0][0]).state == "unlabeled"
    with pytest.raises(ConflictError, match="ended"):
        scene.join()


def test_it_stops_at_the_limit_and_goes_on_when_that_is_lifted(project):
    scene = Scene(project, max_marked=1)
    for _ in range(3):
        scene.do_all(scene.trusted(), CAT)
    scene.advance()
    assert (scene.now.campaign.ending, scene.now.images["learned"]) == ("max_marked", 1)
    lifted = CampaignChange(state="open", settings=CampaignSettings(max_marked=None))
    assert scene.campaigns.change(scene.id, lifted).settings.mark_seconds == 0
    scene.advance()
    assert scene.now.images["marking"] == 2


def test_answers_may_arrive_while_the_next_round_trains_and_ending_keeps_them(project):
    scene = Scene(project)
    scene.campaigns.next_round(scene.id)
    for _ in range(3):
        scene.do_all(scene.trusted(), CAT)
    assert scene.now.campaign.phase == "training"
    assert scene.campaigns.change(scene.id, CampaignChange(state="ended")).ending == "owner"
    assert (project.status().labeled, scene.now.rounds[1].learned) == (7, 3)


def test_fresh_identities_settle_nothing_and_keep_no_task_from_others(project):
    scene = Scene(project)
    for number in range(20):
        scene.do_all(scene.join(f"192.0.2.{number}"), ELSEWHERE)
    assert scene.now.kinds[2].tasks == {"open": 3, "review": 0, "settled": 0, "dropped": 0}
    for _ in range(3):
        scene.do_all(scene.trusted(), CAT)
    scene.advance()
    assert [card.boxes for card in project.labels.cards([1, 2, 3])] == [[box(origin="crowd")]] * 3


def test_newcomers_without_a_seat_are_measured_only_if_the_campaign_needs_them(
    project, monkeypatch
):
    scene = Scene(project)
    for _ in range(2):
        scene.do_all(scene.join(), CAT)
    assert scene.do(scene.join(), CAT, known=None) >= 4
    for _ in range(5):
        scene.trusted()
    assert scene.do(scene.join(), CAT, known=None) is None
    monkeypatch.setattr(desk, "ACTIVE_SECONDS", 0)
    assert scene.do(scene.join(), CAT, known=None) >= 4


def test_one_address_is_one_voice_unless_the_owner_says_otherwise(project):
    scene = Scene(project)
    people = [scene.trusted(f"2001:db8::{number}") for number in range(3)]
    assert [len(scene.do_all(key, CAT)) for key in people] == [3, 0, 0]
    assert "shared network" in scene.now.advice[0]
    scene.campaigns.change(scene.id, CampaignChange(settings=CampaignSettings(shared_network=True)))
    assert [len(scene.do_all(key, CAT)) for key in people] == [0, 3, 3]


def test_rate_limits(project):
    scene = Scene(project, joins_per_hour=2, tasks_per_minute=2)
    key, _ = scene.join("192.0.2.1"), scene.join("::ffff:192.0.2.1")
    with pytest.raises(ThrottledError):
        scene.join("192.0.2.1")
    assert scene.join("192.0.2.2")
    assert scene.do(key, CAT) and scene.do(key, CAT)
    with pytest.raises(ThrottledError):
        scene.do(key, CAT)


def test_liars_are_turned_away_and_earlier_votes_count_once_their_voters_are_trusted(project):
    scene = Scene(project)
    liar, early = scene.join(), [scene.join(), scene.join()]
    for _ in range(3):
        scene.do(liar, ELSEWHERE, known=True, kinds=["mark"])
    assert scene.do(liar, ELSEWHERE) is None
    for key in [*early, scene.trusted()]:
        scene.do_all(key, CAT)
    assert scene.now.images["corrected"] == 0
    for key in early * 3:
        scene.do(key, CAT, known=True, kinds=["mark"])
    assert scene.now.images["corrected"] == 3
    assert scene.now.volunteers == {"newcomer": 0, "trusted": 3, "distrusted": 1}


def test_a_blocked_volunteers_votes_are_void(project):
    scene = Scene(project)
    people = [scene.trusted() for _ in range(4)]
    scene.do_all(people[0], ELSEWHERE)
    for key in people[1:3]:
        scene.do_all(key, CAT)
    scene.campaigns.block(scene.id, 1)
    assert scene.do(people[0], CAT, known=True) is None
    assert [len(task.votes) for task in scene.campaigns.disputes(scene.id, 9, True).tasks] == [
        2
    ] * 3


def test_the_servers_clock_runs_from_the_picture(project, monkeypatch):
    scene = Scene(project, mark_seconds=5)
    crowd, link, key, clock = scene.crowd, scene.link, scene.join(), [time.time()]
    monkeypatch.setattr(time, "time", lambda: clock[0])
    receipts = []
    for looked in (None, 4.9, 5.1):
        task = crowd.take(link, key, known=False).task
        assert crowd.take(link, key, known=False).task == task
        clock[0] += 60
        if looked:
            crowd.picture(link, key, task.ticket)
            clock[0] += looked
        receipts.append(crowd.answer(link, key, task.ticket, CAT).receipt)
        clock[0] += 60
        assert crowd.answer(link, key, task.ticket, ELSEWHERE).receipt == receipts[-1]
    assert [receipt.counted for receipt in receipts] == [False, False, True]
    assert (scene.now.kinds[2].too_fast, scene.now.kinds[2].answers) == (2, 1)


def test_a_task_that_is_left_lying_goes_to_others_and_at_last_to_a_reviewer(project, monkeypatch):
    scene = Scene(project, batch=1)
    *holders, late = (scene.trusted() for _ in range(4))
    assert all(scene.crowd.take(scene.link, key, known=False).task for key in holders)
    assert scene.do(late, CAT) is None
    monkeypatch.setattr(handing, "HOLD_SECONDS", 0)
    assert scene.do(late, CAT) and not scene.now.campaign.to_review
    monkeypatch.setattr(disputes, "STALLED_SECONDS", -1)
    assert [task.reason for task in scene.campaigns.disputes(scene.id).tasks] == ["stalled"]


def test_tasks_that_everybody_has_had_go_to_a_reviewer_until_somebody_new_comes(project):
    scene = Scene(project, batch=1)
    first, second = scene.trusted(), scene.trusted()
    scene.do_all(first, CAT)
    third = scene.trusted()
    scene.do_all(second, CAT)
    assert (scene.now.campaign.to_review, scene.now.advice) == (0, [])
    scene.do_all(third, ELSEWHERE)
    assert [task.reason for task in scene.campaigns.disputes(scene.id).tasks] == ["standstill"]
    assert scene.now.campaign.to_review == 1 and "more volunteers" in scene.now.advice[0]
    scene.trusted()
    assert (scene.now.campaign.to_review, scene.now.advice) == (0, [])


def test_disputed_and_unclear_tasks_go_to_a_reviewer(project):
    scene = Scene(project, batch=2, most_people=3)
    for answer in (CAT, ELSEWHERE, Answer(boxes=[])):
        key = scene.trusted()
        scene.do(key, answer)
        scene.do(key, UNCLEAR)
    queue = {task.reason: task for task in scene.campaigns.disputes(scene.id).tasks}
    disputed, unclear = queue["disagreement"], queue["unclear"]
    assert (len(disputed.votes), len(unclear.votes)) == (3, 2)
    scene.campaigns.settle(scene.id, disputed.id, ELSEWHERE)
    scene.campaigns.settle(scene.id, unclear.id, UNCLEAR)
    with pytest.raises(ConflictError):
        scene.campaigns.settle(scene.id, disputed.id, CAT)
    assert scene.campaigns.images(scene.id, "left") == [unclear.image_id]
    assert [one.wrong for one in scene.campaigns.volunteers(scene.id)] == [1, 0, 1]
    scene.campaigns.next_round(scene.id)
    assert [found.class_id for found in project.labels.card(disputed.image_id).boxes] == [2]


def test_without_labels_a_reviewers_first_verdicts_measure_the_volunteers(small_project):
    scene = Scene(small_project)
    first = scene.join()
    assert len(scene.do_all(first, CAT, known=None)) == 3
    assert "review queue" in scene.now.advice[0]
    for task in scene.campaigns.disputes(scene.id).tasks[:2]:
        assert (task.reason, task.leading) == ("calibration", CAT)
        scene.campaigns.settle(scene.id, task.id, CAT)
    assert len(scene.do_all(scene.join(), CAT, known=None)) == 3
    assert (scene.now.volunteers["trusted"], scene.now.kinds[2].hidden) == (2, 2)


@pytest.mark.parametrize(
    "edit", [Edit(), Edit(state="skipped"), Edit(state="draft", boxes=[box(2)])]
)
def test_a_persons_work_is_never_overwritten(project, edit):
    scene = Scene(project)
    for _ in range(3):
        scene.do_all(scene.trusted(), CAT)
    theirs = project.labels.save(1, edit)
    scene.campaigns.next_round(scene.id)
    scene.advance()
    assert project.labels.card(1) == theirs
    assert scene.campaigns.images(scene.id, "learned") == [2, 3]
    for key, found in ((scene.id, [2, 3]), (scene.id + 1, [])):
        wanted = ImageFilter(campaign=CampaignStage(id=key, stage="learned"))
        assert scene.project.browsing.find(wanted).id == found


def test_held_out_images_and_their_copies_never_reach_the_crowd(project, tmp_path):
    project.add(draw_pictures(tmp_path / "exam", 1), split="test")  # A copy of image 1.
    scene = Scene(project)
    holder = scene.join()
    ticket = scene.crowd.take(scene.link, holder, known=False).task.ticket
    assert set(scene.do_all(scene.join(), CAT)) == {2, 3}

    project.add(tmp_path / "pictures", split="val")
    project.add(draw_pictures(tmp_path / "later", 1, seed=1), split="test")  # Of image 4.
    with pytest.raises(NotFoundError):
        scene.crowd.picture(scene.link, holder, ticket)
    key = scene.trusted()
    assert scene.do(key, CAT) is None and scene.do(key, CAT, True, kinds=["mark"]) is None


def test_a_campaign_on_a_set_shows_nothing_else_unless_it_may_borrow_labels(project):
    for borrow, shown in ((False, {4}), (True, {4, 5, 6, 7})):
        scene = Scene(project, within=[1, 4], borrow_labels=borrow)
        key = scene.join()
        assert set(scene.do_all(key, UNCLEAR, known=True)) == shown
        assert scene.do_all(key, CAT) == [1]
    assert scene.campaigns.add_images(scene.id, [1, 2]) == 1
    scene.advance()
    assert scene.do_all(key, CAT) == [2]
    with pytest.raises(NotFoundError, match="no image 99"):
        Scene(project, within=[1, 99])
    with pytest.raises(VilodError, match="no image for the crowd"):
        Scene(project, within=[4])


def test_a_hidden_task_follows_the_labels_it_was_made_of(project):
    scene = Scene(project, within=[1, 4])
    project.labels.save(4, Edit(boxes=[box(2, 60, 50, 90, 70)]))
    assert scene.do(scene.join(), CAT, known=True) is None
    scene.advance()
    scene.do(scene.join(), ELSEWHERE, known=True, kinds=["mark"])
    assert scene.campaigns.volunteers(scene.id)[0].right == 1


def test_a_ticket_opens_one_picture_for_one_volunteer_until_it_is_answered(project):
    scene, other = Scene(project), Scene(project)
    crowd, link, key = scene.crowd, scene.link, scene.join()
    ticket = crowd.take(link, key, known=False).task.ticket
    with pytest.raises(NotFoundError):
        crowd.picture(link, scene.join(), ticket)
    with pytest.raises(SignInError):
        crowd.picture(other.link, key, ticket)
    crowd.picture(link, key, ticket)
    outside = Mark(class_id=1, x1=200, y1=0, x2=300, y2=9)
    unknown = Mark(class_id=9, x1=0, y1=0, x2=9, y2=9)
    for wrong in (Answer(yes=True), Answer(boxes=[outside]), Answer(boxes=[unknown])):
        with pytest.raises(VilodError, match=r"takes `boxes`|no area|does not ask"):
            crowd.answer(link, key, ticket, wrong)
    assert crowd.answer(link, key, ticket, CAT).receipt.counted
    with pytest.raises(NotFoundError):
        crowd.picture(link, key, ticket)
    renewed = scene.campaigns.renew_link(scene.id).link
    with pytest.raises(NotFoundError, match="link"):
        crowd.take(link, key)
    assert crowd.take(renewed, key).answers == 1


def test_a_picture_is_upright_and_tells_nothing_of_its_file(empty_project, tmp_path):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Ann Artist"})
    Image.new("RGB", (4000, 2000)).save(tmp_path / "secret.jpg", exif=exif, comment="Ann")
    empty_project.add(tmp_path / "secret.jpg")
    empty_project.classes.add("cat")
    scene = Scene(empty_project)
    key = scene.join()
    task = scene.crowd.take(scene.link, key).task
    picture = scene.crowd.picture(scene.link, key, task.ticket)
    assert (task.width, task.height) == (2000, 4000)
    assert Image.open(io.BytesIO(picture)).size == (800, 1600)
    assert b"Ann" not in picture and "secret" not in task.model_dump_json()


def test_a_merged_class_and_an_undone_import_break_nothing(project):
    scene = Scene(project, batch=1)
    for _ in range(3):
        scene.do_all(scene.trusted(), ELSEWHERE)
    project.classes.merge(2, into=1)
    scene.advance()
    (learned,) = scene.campaigns.images(scene.id, "learned")
    assert [found.class_id for found in project.labels.card(learned).boxes] == [1]
    assert scene.do(scene.join(), CAT)
    assert project.imports.undo(1).removed == 2
    scene.advance()
    assert scene.now.campaign.state == "ended"
