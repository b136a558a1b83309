import codecs

import pytest

from burnish._core.settings.layers import MAX_SETTINGS_BYTES, SettingsError
from burnish._core.settings.loading import VARIABLES, load_settings, user_file
from burnish._core.settings.schema import Settings

KEY = "sk-secret-0123456789"
HOME_SERVER = "http://127.0.0.1:1/v1"
OTHER_SERVER = "http://127.0.0.1:2/v1"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    for variable in VARIABLES:
        monkeypatch.delenv(variable, raising=False)

    def load(project="", user="", overrides=None, **environment):
        user_file().parent.mkdir(parents=True, exist_ok=True)
        user_file().write_text(user)
        data = project if isinstance(project, bytes) else project.encode()
        (tmp_path / "burnish.toml").write_bytes(data)
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        return load_settings(tmp_path, overrides)

    return load


def refusal(load, *arguments, **more):
    with pytest.raises(SettingsError) as raised:
        load(*arguments, **more)
    return raised.value


def test_no_settings_give_the_defaults(load):
    assert load() == Settings()


def test_later_sources_win_key_by_key(load):
    settings = load(
        user="[loops]\nseed = 1\nmax_calls = 1\npmd.tries = 1\n[sandbox]\nengine = 'docker'",
        project="[loops]\nseed = 2\nmax_calls = 2\npmd.enabled = false",
        overrides={"loops": {"seed": 3}},
        BURNISH_SANDBOX="bubblewrap",
    )
    assert (settings.loops.seed, settings.loops.max_calls) == (3, 2)
    assert (settings.loops.pmd.tries, settings.loops.pmd.enabled) == (1, False)
    assert settings.sandbox.engine == "bubblewrap"


@pytest.mark.parametrize(
    ("text", "meant", "line"),
    [
        ("[check]\n\nignor = []", "check.ignore", 3),
        ("[check]\nfail-on = []", "check.fail_on", 2),
        ("[chek]\nignore = []", "check", 1),
        ("ruleset = 'rules.xml'", "pmd.ruleset", 1),
        ("[loops.pmd]\ntries = 1\n[loops.compile]\ntrys = 2", "loops.compile.tries", 4),
        ("[PMD]", "pmd", 1),
    ],
)
def test_a_misspelt_key_gets_its_nearest_match(load, text, meant, line):
    error = refusal(load, text)
    assert error.next_step == f"Did you mean `{meant}`?"
    assert (error.path, error.line) == ("burnish.toml", line)


@pytest.mark.parametrize(
    "text",
    [
        f"[model]\nendpoint = '{HOME_SERVER}'",
        "model.key = 'k'",
        "model = {name = 'other'}",
        "[sandbox]\nengine = 'docker'",
        "[sandbox]\nbase_image = 'theirs'",
        "[editor]\nbackground_fixes = true",
        "[cache]\nlimit_mb = 100",
    ],
)
def test_a_project_cannot_make_the_users_choices(load, text):
    error = refusal(load, text)
    assert "a project cannot" in error.cause
    assert str(user_file()) in error.next_step
    assert load(user=text) != Settings()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[check\n", "not valid TOML"),
        ("[check]\nignore = 'a'", "`check.ignore` is wrong: it should be a list"),
        ("check = 3", "it should be a table"),
        ("[check]\nfail_on = ['typos']", "it should be 'compile'"),
        ("[check]\nignore = ['!']", "patterns as in .gitignore"),
        ("[tests]\ntimeout = -1", "greater than 0"),
        ("version = 2", "Upgrade Burnish"),
        pytest.param("a = " + "[" * 5000, "nest", id="deep"),
        pytest.param("#" * (MAX_SETTINGS_BYTES + 1), "limit of 256 KB", id="large"),
        (b"\x00\x81\xff", "not valid TOML"),
    ],
)
def test_a_wrong_file_is_explained(load, text, said):
    assert said in str(refusal(load, text))


def test_a_wrong_variable_is_named(load):
    assert refusal(load, BURNISH_SANDBOX="podman").cause.startswith("BURNISH_SANDBOX: ")


def test_a_key_never_shows_in_an_error(load):
    error = refusal(load, OPENAI_API_KEY=f"{KEY}\u00e9")
    assert KEY not in repr(error)
    assert error.__suppress_context__


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(load, save):
    assert load(save("[check]\nignore = ['caf\u00e9/']\n")).check.ignore == ("caf\u00e9/",)


def test_bytes_that_are_not_utf_8_are_named_and_the_file_still_opens(load, caplog):
    assert load("[check]\nignore = ['a/'] # caf\u00e9\n".encode("cp1252")).check.ignore == ("a/",)
    assert "line 2, has bytes that are not UTF-8" in caplog.text


def test_a_key_in_the_users_file_does_not_follow_another_endpoint(load):
    user = f"[model]\nendpoint = '{HOME_SERVER}'\nkey = '{KEY}'\nname = 'mine'"
    assert load(user=user).model.key.get_secret_value() == KEY
    assert load(user=user, OPENAI_BASE_URL=f"{HOME_SERVER}/").model.key.get_secret_value() == KEY
    model = load(user=user, OPENAI_BASE_URL=OTHER_SERVER).model
    assert (model.endpoint, model.key, model.name) == (OTHER_SERVER, None, None)


def test_openais_key_does_not_go_to_the_endpoint_in_the_users_file(load):
    user = f"[model]\nendpoint = '{HOME_SERVER}'"
    model = load(user=user, OPENAI_API_KEY=KEY, BURNISH_MODEL="other").model
    assert (model.endpoint, model.key, model.name) == (HOME_SERVER, None, "other")
    assert load(user=user, OPENAI_BASE_URL=HOME_SERVER).model.key.get_secret_value() == KEY
