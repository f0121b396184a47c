import pytest

from ratify.rig import FACTS, MEMORY, USER, WEEK, Scene
from support.home import new
from support.real_hermes import RealHermes


@pytest.fixture
def home(tmp_path):
    """Memory, and no run yet."""
    scene = Scene(tmp_path)
    scene.remember("user", *USER)
    scene.remember("memory", *MEMORY)
    return scene


@pytest.fixture
def week(home):
    """A report with A1, A2, B1, B2 and C1."""
    home.propose(*WEEK)
    return home


@pytest.fixture
def fact_week(home):
    """Also a fact store made by Hermes, with a twin of B1's entry, and an A3 that goes there."""
    facts = [("Lives in Bandung.", "user_pref", "home"), ("Maria Santos runs the bakery", "general", "")]
    RealHermes(home.hermes, numpy=True).python(FACTS + "    for fact in given: facts.add_fact(*fact)", facts)
    home.propose(*WEEK, new("Joana Lima is the vet.", "Joana Lima is our vet", "facts"))
    return home
