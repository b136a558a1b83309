import asyncio

import pytest

from burnish._core.errors import AnalysisError
from tests.support.projects import edited, pom

A = "src/main/java/A.java"


def marked(compilation):
    """Each finding as its file, its code, and the text that it marks."""
    found = []
    for finding in compilation.result.findings:
        span = finding.span
        text = compilation.snapshot.source(finding.path).line(span.line)
        name = finding.path.rpartition("/")[2].removesuffix(".java")
        found.append((name, finding.code, text[span.column - 1 : span.end_column - 1]))
    return found


def stamps(compilation):
    return {path: unit.stamp for one in compilation.sets for path, unit in one.units.items()}


@pytest.mark.parametrize(
    ("code", "key", "text"),
    [
        ("class A { int f() { return missing; } }", "cant.resolve.location", "missing"),
        ('class A { String s = "😀😀"; int i = "no"; }', "prob.found.req", '"no"'),
        ("class A {\n int f() { return 1\n } }", "expected", "1"),
        ("class A {\f\n // \u2028\n int f() {\n } }", "missing.ret.stmt", "}"),
        (
            "class A implements Runnable {\n}",
            "does.not.override.abstract",
            "class A implements Runnable {",
        ),
    ],
)
async def test_errors_stand_on_their_range(checker, sources, code, key, text):
    assert marked(await checker.compile(sources(A=code))) == [("A", f"compiler.err.{key}", text)]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
    ],
)
async def test_a_file_as_users_save_it_gives_the_same_findings(checker, sources, save):
    text = 'class A {\n\tString s = "café"; int i = s;\n}'
    clean = await checker.compile(sources(A=text))
    saved = await checker.compile(sources().with_files({A: save(text)}))
    assert saved.result == clean.result
    assert marked(saved) == [("A", "compiler.err.prob.found.req", "s")]


async def test_a_warning_is_kept_and_fails_nothing(checker, sources):
    start = sources(A="class A { Object i = new Integer(1); }", B="class B {}")
    await checker.compile(start)
    compilation = await checker.compile(sources(start, B="class B { int x; }"))
    assert compilation.result.status == "passed"
    assert [finding.severity for finding in compilation.result.findings] == ["warning"]


async def test_under_werror_a_warning_fails(open_project):
    build = pom(compiler="<compilerArgs><arg>-Werror</arg></compilerArgs>")
    project = await open_project({"pom.xml": build, A: "class A { Object i = new Integer(1); }"})
    assert not (await project.checker.compile(project.snapshot)).ok
    assert (await project.checker.compile(edited(project.snapshot, A, "new Integer(1)", "1"))).ok


async def test_an_edit_in_a_body_compiles_one_file(checker, sources):
    start = sources(A="class A { int f() { return 1; } }", B="class B { int g = new A().f(); }")
    before = stamps(await checker.compile(start))
    after = stamps(await checker.compile(edited(start, A, "return 1", "return 2")))
    assert [path for path in after if after[path] != before[path]] == [A]


async def test_a_dependent_that_never_names_the_class_is_compiled(checker, sources):
    start = sources(
        A="class A { int f() { return 1; } }",
        B="class B { static A make() { return null; } }",
        CTest="class CTest { int x = B.make().f(); }",
    )
    assert (await checker.compile(start)).ok
    renamed = await checker.compile(edited(start, A, "f()", "g()"))
    assert marked(renamed) == [("CTest", "compiler.err.cant.resolve.location.args", "B.make().f")]


@pytest.mark.parametrize("change", [{"A": None}, {"A": "class A {}"}])
async def test_a_class_that_is_gone_is_not_found(checker, sources, change):
    start = sources(A="class A {} class Extra {}", B="class B { Extra extra; }")
    assert (await checker.compile(start)).ok
    compilation = await checker.compile(sources(start, **change))
    assert marked(compilation) == [("B", "compiler.err.cant.resolve.location", "Extra")]


async def test_conflict_markers_get_one_finding(checker, sources):
    code = "class A {\n<<<<<<< HEAD\n int a;\n=======\n int b;\n>>>>>>> other\n}"
    compilation = await checker.compile(sources(A=code))
    assert marked(compilation) == [("A", "conflict-markers", "<<<<<<< HEAD")]


async def test_tests_that_were_not_compiled_are_said_to_be(checker, sources):
    compilation = await checker.compile(sources(A="class A {", ATest="class ATest {}"))
    assert compilation.stopped_at_syntax
    assert "was not compiled" in compilation.result.notes[0]
    run = await checker.tests(compilation)
    others = [await checker.pmd(compilation), run.result, (await checker.mutation(run)).result]
    assert [(one.status, "compile" in one.reason) for one in others] == [("skipped", True)] * 3


async def test_nesting_that_overflows_javac_is_an_error_and_spoils_nothing(checker, sources):
    deep = f"class A {{ int i = {'(' * 200_000}1{')' * 200_000}; }}"
    with pytest.raises(AnalysisError, match="StackOverflowError"):
        await checker.compile(sources(A=deep))
    assert (await checker.compile(sources(A="class A { int i = (1); }"))).ok


async def test_no_sources_is_not_a_pass(checker, sources):
    assert (await checker.compile(sources())).result.status == "skipped"


async def test_cancelled_compiles_leave_the_next_one_right(checker, sources):
    for index in range(10):
        task = asyncio.create_task(checker.compile(sources(A=f"class A {{ int f{index}; }}")))
        await asyncio.sleep(index / 200)
        task.cancel()
    compilation = await checker.compile(sources(A="class A { int f9 = f8; }"))
    assert marked(compilation) == [("A", "compiler.err.cant.resolve.location", "f8")]
