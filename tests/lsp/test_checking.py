"""Diagnostics and status, as they follow a plain client's edits."""

import asyncio
from contextlib import suppress

import psutil

from tests.support.cli import tree
from tests.support.parcels import FILES, LABEL, PARCEL, PARCEL_TEST, line_of
from tests.support.processes import jvms_among

FEE_LINE = line_of(FILES[PARCEL], "grams <= 1000")


def published(editor, path):
    sent = editor.messages("textDocument/publishDiagnostics")
    return [params for params in sent if params["uri"] == editor.uri(path)]


def only(editor, path, code):
    [found] = [one for one in editor.diagnostics[path] if one["code"] == code]
    return found


async def keep_typing(editor, path):
    """Keystrokes that leave the text as it is."""
    while True:
        await asyncio.sleep(0.5)
        editor.change(path, editor.texts[path])


async def test_at_rest_all_four_checks_have_a_result(editor):
    checks = editor.status["checks"]
    assert {name: check["status"] for name, check in checks.items()} == {
        "compile": "passed",
        "pmd": "failed",
        "tests": "passed",
        "mutation": "failed",
    }
    assert (checks["tests"]["run"], checks["mutation"]["pending"]) == (2, 0)
    survivor = only(editor, PARCEL, "survived")
    assert (survivor["source"], survivor["data"]["check"]) == ("burnish", "mutation")
    assert survivor["range"]["start"]["line"] == FEE_LINE - 1


async def test_an_unsaved_edit_breaks_a_dependent_and_leaves_the_tests_alone(editor):
    editor.replace(PARCEL, "int feeCents", "int fee")
    status = await editor.idle()
    assert status["checks"]["compile"]["status"] == "failed"
    assert status["checks"]["tests"]["status"] == "passed"
    assert len(editor.codes(LABEL, "compile")) == 1
    editor.replace(PARCEL, "int fee(", "int feeCents(")
    await editor.idle()
    assert editor.codes(LABEL) == []


async def test_an_incremental_edit_lands_after_an_emoji_and_a_form_feed(editor):
    editor.replace(PARCEL, "package post;", "package post;\f // \u2028")
    row = line_of(FILES[PARCEL], "📦") - 1
    days = {"start": {"line": row, "character": 24}, "end": {"line": row, "character": 28}}
    change = {"range": days, "text": "dais"}
    document = {"uri": editor.uri(PARCEL), "version": 9}
    editor.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
    await editor.idle()
    [error] = [one for one in editor.diagnostics[PARCEL] if one["data"]["check"] == "compile"]
    assert error["range"] == days
    assert published(editor, PARCEL)[-1]["version"] == 9


async def test_no_stale_result_is_published_under_fast_typing(editor):
    texts = {}
    for number in range(12):
        body = f"return missing{number};" if number % 2 else f"int unread{number} = 1; return days;"
        editor.change(PARCEL, FILES[PARCEL].replace("return days;", body))
        texts[editor.versions[PARCEL]] = (f"missing{number}", f"unread{number}")
        await asyncio.sleep(0.02 * number)
    await editor.idle()
    for params in published(editor, PARCEL):
        for found in params["diagnostics"]:
            if "missing" in found["message"] or "unread" in found["message"]:
                assert any(name in found["message"] for name in texts[params["version"]])
    assert "missing11" in str(editor.diagnostics[PARCEL])


async def test_survivors_follow_their_lines_until_those_are_edited(editor):
    editor.replace(PARCEL, "package post;", "package post;\n\n")
    await editor.idle()
    assert only(editor, PARCEL, "survived")["range"]["start"]["line"] == FEE_LINE + 1
    editor.replace(PARCEL, "<= 1000", "<= 1001")
    await editor.idle()
    assert "survived" not in editor.codes(PARCEL)


async def test_a_save_runs_the_tests(editor):
    editor.replace(PARCEL, "490 : 790", "491 : 790")
    editor.save(PARCEL)
    assert (await editor.idle())["checks"]["tests"]["failed"] == 1
    failure = only(editor, PARCEL_TEST, "wrong-answer")
    assert failure["range"]["start"]["line"] == line_of(FILES[PARCEL_TEST], "(490") - 1
    assert "491" in failure["message"]


async def test_the_edited_method_is_mutated_first(editor):
    # A new static initialiser leaves no verdict in the cache good.
    editor.replace(PARCEL, "490 : 790;\n    }", "490 : 791;\n    } static int made = 7;")
    editor.save(PARCEL)
    await editor.idle()
    statuses = editor.messages("burnish/status")
    start = next(i for i, status in enumerate(statuses) if "tests" not in status["checks"])
    first = next(status for status in statuses[start:] if "mutation" in status["checks"])
    assert first["state"] == "checking"
    assert first["checks"]["mutation"]["survived"] == 1
    assert first["checks"]["mutation"]["pending"] > 0
    assert [status["state"] for status in statuses].count("idle") == 1
    assert editor.status["checks"]["mutation"]["pending"] == 0


async def test_old_findings_show_once_their_file_is_open_or_changed(editor):
    assert editor.codes(LABEL) == []
    editor.open(LABEL)
    await editor.idle()
    assert "pmd" in only(editor, LABEL, "UnusedLocalVariable")["codeDescription"]["href"]
    editor.close(LABEL)
    await editor.idle()
    assert editor.codes(LABEL) == []
    (editor.root / LABEL).write_text(FILES[LABEL].replace("cents", "ct"))
    await editor.until(lambda: editor.codes(LABEL, "pmd") and editor.codes(LABEL, "mutation"))


async def test_a_crowded_file_shows_its_changed_methods_and_counts_the_rest(editor):
    (editor.root / "burnish.toml").write_text("[editor]\nfindings_per_file = 2\n")
    await editor.execute("check")
    assert editor.codes(PARCEL) == ["more-findings"]
    editor.replace(PARCEL, "int feeCents(int grams) {", "int feeCents(int grams) { // edited")
    await editor.idle()
    assert editor.codes(PARCEL) == ["survived", "more-findings"]


async def test_a_class_that_is_deleted_on_disk_is_missed(editor):
    (editor.root / PARCEL).unlink()
    await editor.until(lambda: editor.codes(LABEL, "compile"))
    await editor.idle()
    assert editor.codes(PARCEL) == []


async def test_conflict_markers_get_one_diagnostic_and_no_fix(editor):
    editor.replace(PARCEL, "    /** Two", "<<<<<<< ours\n=======\n>>>>>>> theirs\n    /** Two")
    await editor.idle()
    assert editor.codes(PARCEL) == ["conflict-markers"]
    assert await editor.code_actions(PARCEL, line_of(editor.texts[PARCEL], "<<<")) == []


async def test_a_broken_build_file_is_a_diagnostic_until_it_is_mended(editor):
    pom = editor.root / "pom.xml"
    pom.write_text(FILES["pom.xml"].replace("</modelVersion>", "</modelVersoin>"))
    status = await editor.status_where(lambda status: status["state"] == "blocked")
    assert status["uri"] == editor.uri("pom.xml")
    found = only(editor, "pom.xml", "build-file")
    assert found["range"]["start"]["line"] == line_of(FILES["pom.xml"], "</modelVersion>") - 1
    await editor.until(lambda: editor.messages("window/showMessage"))
    pom.write_text(FILES["pom.xml"])
    await editor.status_where(lambda status: status["state"] == "idle")
    assert editor.codes("pom.xml") == []


async def test_a_misspelt_setting_is_a_diagnostic(editor):
    (editor.root / "burnish.toml").write_text('[editor]\ntest_on = "type"\n')
    assert (await editor.execute("check"))["state"] == "blocked"
    assert "editor.tests_on" in only(editor, "burnish.toml", "settings")["message"]


async def test_tests_follow_typing_by_a_setting(editor):
    (editor.root / "burnish.toml").write_text('[editor]\ntests_on = "type"\n')
    await editor.execute("check")
    editor.replace(PARCEL, "490 : 790", "492 : 790")
    assert (await editor.idle())["checks"]["tests"]["failed"] == 1


async def test_under_auto_save_a_slow_test_waits_for_a_pause(editor):
    editor.open(PARCEL_TEST)
    editor.replace(PARCEL_TEST, "Abroad() {", "Abroad() throws Exception { Thread.sleep(2100);")
    editor.save(PARCEL_TEST)
    await editor.status_where(lambda status: "tests" in status["checks"])
    editor.replace(PARCEL, "6 : 2", "7 : 2")
    editor.save(PARCEL, automatic=True)
    # However slow the machine is, there is no pause until this ends.
    typing = asyncio.create_task(keep_typing(editor, PARCEL))
    try:
        early = await editor.status_where(lambda status: "mutation" in status["checks"])
    finally:
        typing.cancel()
    assert early["state"] == "checking"
    assert early["checks"]["tests"]["failed"] == 0
    assert early["checks"]["mutation"]["pending"] > 0
    assert early["checks"]["mutation"]["early"]
    assert (await editor.idle())["checks"]["tests"]["failed"] == 1


async def test_nothing_is_checked_during_a_pause(editor):
    assert (await editor.execute("pause"))["state"] == "paused"
    editor.replace(PARCEL, "return days", "return dais")
    editor.save(PARCEL)
    assert await editor.execute("check") == {"state": "paused", "checks": {}}
    assert published(editor, PARCEL) == []
    await editor.execute("resume")
    await editor.idle()
    assert editor.codes(PARCEL, "compile")


async def test_requests_are_answered_while_a_check_runs_and_it_can_be_cancelled(editor):
    editor.open(PARCEL_TEST)
    editor.replace(PARCEL_TEST, "Abroad() {", "Abroad() throws Exception { Thread.sleep(50_000);")
    editor.save(PARCEL_TEST)
    [begun, *_] = await editor.until(lambda: editor.messages("$/progress"))
    assert begun["value"]["cancellable"]
    assert await editor.lenses(PARCEL)
    assert "tests" not in editor.status["checks"]
    editor.notify("window/workDoneProgress/cancel", {"token": begun["token"]})
    tests = (await editor.idle())["checks"]["tests"]
    assert tests == {"status": "skipped", "reason": "It was cancelled."}


async def test_a_test_that_wrecks_its_folder_and_exits_harms_no_file_and_no_later_check(editor):
    wreck = 'new java.io.File("pom.xml").delete(); System.exit(0);'
    editor.open(PARCEL_TEST)
    editor.replace(PARCEL_TEST, "Abroad() {", f"Abroad() {{ {wreck}")
    editor.save(PARCEL_TEST)
    before = tree(editor.root)
    tests = (await editor.idle())["checks"]["tests"]
    assert (tests["run"], tests["failed"]) == (2, 1)
    assert "System.exit" in only(editor, PARCEL_TEST, "runtime-error")["message"]
    assert tree(editor.root) == before
    editor.replace(PARCEL_TEST, wreck, "")
    editor.save(PARCEL_TEST)
    assert (await editor.idle())["checks"]["tests"]["status"] == "passed"


async def test_checks_go_on_after_every_jvm_is_killed_in_the_middle_of_a_run(editor):
    editor.open(PARCEL_TEST)
    editor.replace(PARCEL_TEST, "Abroad() {", "Abroad() throws Exception { Thread.sleep(1000);")
    editor.save(PARCEL_TEST)
    await editor.status_where(lambda status: "compile" in status["checks"])
    jvms = jvms_among(psutil.Process(editor.process.pid).children(recursive=True))
    assert jvms
    for jvm in jvms:
        with suppress(psutil.NoSuchProcess):
            jvm.kill()
    checks = (await editor.idle())["checks"]
    assert (checks["tests"]["status"], checks["mutation"]["survived"]) == ("passed", 1)
    editor.replace(PARCEL, "return days", "return dais")
    await editor.idle()
    assert editor.codes(PARCEL, "compile")
