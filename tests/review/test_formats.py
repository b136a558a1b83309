"""A review's reports. What comes from the project stays text in each."""

from html.parser import HTMLParser
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from burnish._cli.output.sarif import sarif
from burnish._core.findings import REVIEW, Check, CheckResult, Finding
from burnish._core.settings.reporting import ReviewSettings
from burnish._core.snapshot import Snapshot
from burnish._core.text import Span
from burnish._service.agents.replies import review_reply
from burnish._service.review_page import headline, html, markdown
from burnish._service.review_report import ReviewReport

MARKUP = "<img src=x> [a](b) @all\n```\n# title\n</details> ````{0}"
PATH = "src/`<b>`.java"
FILES = Snapshot({}).with_texts({PATH: MARKUP})


def finding(code, check=REVIEW, severity="warning", **data):
    span = Span(line=1, column=1, end_line=1, end_column=2)
    fields = {"severity": severity, "path": PATH, "span": span, "message": MARKUP, "data": data}
    return Finding(check=check, code=code, **fields)


def changed(tested):
    return finding("behaviour-changed", call=MARKUP, before=MARKUP, after=MARKUP, tested=tested)


def report(*findings):
    def result(check):
        own = tuple(each for each in findings if each.check == check)
        return CheckResult(status="failed" if own else "passed", findings=own, notes=(MARKUP,))

    return ReviewReport(checks={c: result(c) for c in Check}, base="abc", review=result(REVIEW))


MIXED = report(changed(True), finding("Rule", Check.PMD), finding("test-removed"), changed(False))


def tags_and_text(page):
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.handle_data = texts.append
    parser.feed(page)
    return tags, "".join(texts)


def test_markdown_keeps_the_projects_text_in_code():
    tags, text = tags_and_text(MarkdownIt().render(markdown(MIXED)))
    assert tags == {"h2", "h3", "p", "code", "pre", "strong", "details", "summary"}
    assert MARKUP in text
    assert PATH in text


def test_markdown_of_a_huge_review_fits_a_comment():
    page = markdown(report(*[changed(False)] * 3000))
    assert len(page) < 65_536
    assert "more, which `burnish review` lists" in page


def test_html_escapes_it():
    tags, text = tags_and_text(html(MIXED, FILES))
    assert tags.isdisjoint({"img", "b", "a", "script"})
    assert MARKUP in text


def test_html_sets_a_sentences_code_as_code():
    said = finding("api-changed").model_copy(update={"message": '`f(a < b)` gave "`x`".'})
    assert "<code>f(a &lt; b)</code> gave &#34;`x`&#34;." in html(report(said), FILES)


def test_sarif_has_the_findings_and_what_was_not_compared():
    [run] = sarif(MIXED, Path("/project"), FILES)["runs"]
    [note] = run["invocations"][0]["toolExecutionNotifications"]
    assert run["results"][0]["ruleId"] == "review/behaviour-changed"
    assert "[a] (b)" in note["message"]["text"]


def test_a_review_that_compared_nothing_in_its_time_is_no_pass():
    cut = CheckResult(status="skipped", reason="No time.", counts={"files_left_out": 1})
    assert report().model_copy(update={"review": cut}).is_incomplete
    assert not report().is_incomplete


@pytest.mark.parametrize(
    "gap", ["members_not_compared", "parts_not_compared", "files_left_out", "parts_left_out"]
)
def test_no_finding_beside_a_gap_reads_as_clean_nowhere(gap):
    partial = report().model_copy(update={"review": CheckResult(status="passed", counts={gap: 1})})
    assert headline(partial) == "Since abc: no findings. Not all of the change was compared."
    assert review_reply(partial, ["untested"]).page().startswith("The review is incomplete")
    assert partial.may_get_further == gap.endswith("left_out")


def test_the_most_important_comes_first():
    assert headline(MIXED) == (
        "Since abc: 1 untested change of behaviour, 1 test removed, 1 tested change of behaviour, "
        "1 new PMD finding."
    )


@pytest.mark.parametrize(
    ("found", "by_default", "kind"),
    [
        (changed(False), True, "untested"),
        (changed(None), True, "behaviour-changed"),
        (changed(True), False, "behaviour-changed"),
        (finding("test-weakened"), True, "test-weakened"),
        (finding("api-changed"), False, "api-changed"),
        (finding("key", Check.COMPILE, "error"), True, "compile"),
        (finding("key", Check.COMPILE), False, "warnings"),
        (finding("wrong-answer", Check.TESTS, "error"), True, "tests"),
        (finding("survived", Check.MUTATION), False, "mutation"),
    ],
)
def test_what_fails_a_review(found, by_default, kind):
    assert report(found).fails(ReviewSettings().fail_on) == by_default
    assert report(found).fails([kind])
    assert not report(found).fails(["pmd"])
