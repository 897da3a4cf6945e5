import numpy as np
import pytest

from tests.select.pools import ask, choose, clusters, found, pool_of
from vilod import VilodError
from vilod.select import registry


@pytest.mark.parametrize("name", registry.BUILT_IN)
@pytest.mark.parametrize(("size", "count"), [(0, 3), (1, 1), (3, 10), (40, 1), (40, 12)])
@pytest.mark.parametrize("indexed", ["all", "half", "unscored", "none", "copies"])
@pytest.mark.parametrize("classes", [["cat"], ["cat", "dog"]])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_contract(name, size, count, indexed, classes):
    embeddings = clusters(size // 2, size - size // 2)[0]
    detections = [found(*[0.3 + i / 60] * (i % 3), classes=len(classes)) for i in range(size)]
    if indexed == "copies":
        embeddings[:] = embeddings[:1]
    embedded = {"half": size // 2, "none": 0}.get(indexed, size)
    scored = 0 if indexed == "unscored" else embedded
    embeddings[embedded:], detections[scored:] = np.nan, [None] * (size - scored)
    embeddings.flags.writeable = False
    pool = pool_of(embeddings, detections, clusters(2)[0], classes=classes)

    choice = ask(name, pool, count)

    chosen = [pick.index for pick in choice.picks]
    assert len(set(chosen)) == len(chosen) <= count
    assert set(chosen) <= set(range(size))
    reached = scored if registry.BUILT_IN[name].needs_model else embedded
    assert len(chosen) >= min(count, reached // 4 if reached < size else size)
    assert all(pick.reason for pick in choice.picks)
    assert choice.utility.shape == (size,)
    assert np.isfinite(choice.utility[chosen]).all()
    assert choose(name, pool, count) == chosen


@pytest.mark.parametrize("name", registry.BUILT_IN)
def test_the_order_of_images_does_not_break_ties(name):
    pool = pool_of(np.tile(clusters(1)[0], (50, 1)), [found(0.5)] * 50)
    assert len({choose(name, pool, 1, seed)[0] for seed in range(10)}) > 5


@pytest.fixture
def plugins(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(
        "import numpy as np\n"
        "from vilod.select import Choice, Pick, Strategy\n"
        "def choose(pool, count, rng):\n"
        "    return Choice([Pick(len(pool) - 1, 'The last')], np.arange(len(pool)) * 1.0)\n"
        "LAST = Strategy(choose, 'The last image.', reads=())\n"
    )
    (info := tmp_path / "mine-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[vilod.strategies]\nlast = mine:LAST\nbroken = gone:X\nbare = mine:choose\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    registry._plugins.cache_clear()
    yield
    registry._plugins.cache_clear()


def test_another_package_adds_a_strategy_and_a_broken_one_harms_nothing(plugins, small_project):
    assert [s.name for s in small_project.suggestions.strategies()] == [*registry.BUILT_IN, "last"]
    assert [s.reason for s in small_project.suggest(1, strategy="last")] == ["The last"]
    with pytest.raises(VilodError, match="gone:X: No module"):
        small_project.suggest(strategy="broken")
    with pytest.raises(VilodError, match=r"not a vilod\.select\.Strategy"):
        small_project.configure(strategy="bare")
