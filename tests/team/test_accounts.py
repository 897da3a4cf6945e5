import time
from unittest.mock import Mock

import pytest

from tests.team.hosting import PASSWORD
from vilod.core.errors import NotFoundError, SignInError, ThrottledError, VilodError
from vilod.store.database import StorageError
from vilod.team import throttle
from vilod.team.rows import DAY
from vilod.team.throttle import Throttle

OTHER = "another long password"


def secret(invitation):
    return invitation.path.partition("#")[2]


def later(monkeypatch, days):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + days * DAY)


def test_no_secret_is_stored(team):
    team.accounts.create("ann", PASSWORD)
    secrets = [
        PASSWORD,
        team.keys.sign_in("ann", PASSWORD).secret,
        team.keys.create_token("ann", "script").secret,
        secret(team.invitations.to_server()),
    ]
    team.db.snapshot(team.home / "copy")
    stored = (team.home / "copy").read_bytes()
    assert b"$argon2id$" in stored
    assert [each for each in secrets if each.encode() in stored] == []


def test_names_and_passwords_are_the_same_however_they_were_typed(team):
    team.accounts.create("Zoë", "mot de passe d'été")
    login = team.keys.sign_in(" ZOE\u0308 ", "mot de passe d'e\u0301te\u0301")
    assert team.keys.identify(login.secret).name == "Zoë"
    for name in ("zoë", "Ｚoë", "", "a b", "<b>", "../x", "=1+1", "a\0", "x" * 65):
        with pytest.raises(VilodError, match=r"is taken|A name has"):
            team.accounts.create(name, PASSWORD)
    for password in ("short", "a" * 12, "abcde" * 50):
        with pytest.raises(VilodError, match="A password needs"):
            team.accounts.create("bob", password)


def test_keys_expire_and_are_revoked_by_their_holder_alone(team, monkeypatch):
    for name in ("ann", "bob"):
        team.accounts.create(name, PASSWORD)
    login = team.keys.sign_in("ann", PASSWORD)
    brief, lasting = (team.keys.create_token("ann", "script", days=days) for days in (1, None))

    def working():
        return [bool(team.keys.identify(key.secret)) for key in (brief, login, lasting)]

    assert working() == [True, True, True]
    later(monkeypatch, 2)
    assert working() == [False, True, True]
    later(monkeypatch, 29)
    assert working() == [False, False, True]
    with pytest.raises(NotFoundError):
        team.keys.revoke("bob", lasting.id)
    team.keys.revoke("ann", lasting.id)
    assert working() == [False, False, False]


def test_a_new_password_ends_the_other_logins(team):
    team.accounts.create("ann", PASSWORD)
    here, there = (team.keys.sign_in("ann", PASSWORD) for _ in range(2))
    with pytest.raises(VilodError, match="present password"):
        team.keys.change_password("ann", OTHER, OTHER)
    team.keys.change_password("ann", PASSWORD, OTHER, keep=here.id)
    assert team.keys.identify(here.secret) and not team.keys.identify(there.secret)
    with pytest.raises(SignInError):
        team.keys.sign_in("ann", PASSWORD)
    assert team.keys.sign_in("ann", OTHER)


def test_a_reset_ends_every_way_in_until_its_link_is_used(team):
    team.accounts.create("ann", PASSWORD)
    team.accounts.create("bob", PASSWORD)
    token = team.keys.create_token("ann", "script")
    outdated, link = (secret(team.invitations.reset("ann")) for _ in range(2))
    assert team.keys.identify(token.secret) is None
    with pytest.raises(SignInError):
        team.keys.sign_in("ann", PASSWORD)
    with pytest.raises(NotFoundError):
        team.invitations.read(outdated)
    with pytest.raises(VilodError, match="password of ann"):
        team.invitations.accept(link, "bob")
    assert team.keys.identify(team.invitations.join(link, "bob", OTHER).secret).name == "ann"


def test_a_disabled_account_stays_out_and_the_last_administrator_stays_in(team):
    team.accounts.create("ada", PASSWORD, administrator=True)
    team.accounts.create("ann", PASSWORD)
    token = team.keys.create_token("ann", "script")
    team.accounts.change("ann", disabled=True)
    with pytest.raises(SignInError):
        team.keys.sign_in("ann", PASSWORD)
    team.accounts.change("ann", disabled=False)
    assert team.keys.identify(token.secret) is None
    for change in ({"disabled": True}, {"administrator": False}):
        with pytest.raises(VilodError, match="last administrator"):
            team.accounts.change("ada", **change)


def test_the_first_link_holds_only_while_there_is_no_administrator(team):
    outdated, link = (secret(team.invitations.for_first_administrator()) for _ in range(2))
    assert team.invitations.read(link).administrator
    team.accounts.create("ada", PASSWORD, administrator=True)
    for each in (outdated, link):
        with pytest.raises(NotFoundError):
            team.invitations.join(each, "eve", PASSWORD)
    assert team.invitations.for_first_administrator() is None


def test_an_invitation_works_once_in_time_and_while_its_sender_is_an_owner(team, monkeypatch):
    for name in ("ann", "bob"):
        team.accounts.create(name, PASSWORD)
    team.projects.create("Birds", owner="ann")
    team.members.set("birds", "bob", "owner")
    once, lower, late = (secret(team.invitations.to_project("birds", sender="ann")) for _ in "abc")
    way_back = secret(team.invitations.to_project("birds", "owner", sender="bob"))

    with pytest.raises(VilodError, match="is taken"):
        team.invitations.join(once, "ann", OTHER)
    team.invitations.join(once, "cat", OTHER)
    team.invitations.accept(lower, "ann")
    team.members.remove("birds", "bob")
    assert {m.name: m.role for m in team.members.of("birds")} == {"ann": "owner", "cat": "labeler"}
    for link, days in ((once, 0), (way_back, 0), (late, 8)):
        later(monkeypatch, days)
        with pytest.raises(NotFoundError):
            team.invitations.accept(link, "bob")
    with pytest.raises(VilodError, match="last owner"):
        team.members.set("birds", "ann", "labeler")


@pytest.mark.parametrize(
    ("attempt", "most"),
    [
        (lambda n: ("ann", "192.0.2.1"), throttle.PER_NAME_AND_ADDRESS),
        (lambda n: ("ann", f"2001:db8::{n}"), throttle.PER_NAME_AND_ADDRESS),
        (lambda n: (f"name{n}", "192.0.2.1"), throttle.PER_ADDRESS),
        (lambda n: ("ann", f"192.0.2.{n}"), throttle.PER_NAME),
    ],
)
def test_guesses_are_throttled_for_a_while(attempt, most):
    now = 0
    guard = Throttle(lambda: now)
    for number in range(most):
        with pytest.raises(SignInError), guard.attempt(*attempt(number)):
            raise SignInError
    with pytest.raises(ThrottledError) as refusal, guard.attempt(*attempt(most)):
        pass
    assert refusal.value.seconds == throttle.WINDOW_SECONDS
    with guard.attempt("bob", "198.51.100.1"):
        now = throttle.WINDOW_SECONDS
    with guard.attempt(*attempt(most)):
        pass


def test_a_key_works_while_its_use_can_t_be_noted(team, monkeypatch):
    team.accounts.create("ada", PASSWORD)
    secret = team.keys.create_token("ada", "script").secret
    monkeypatch.setattr(team.db, "write", Mock(side_effect=StorageError("The disk is full.")))
    assert team.keys.identify(secret).name == "ada"
