"""One Maven build with most of what real ones have. See the poms in projects/reactor."""

import pytest

from burnish._build.describe import is_build_input
from burnish._checks.checker import Checker
from burnish._checks.own_build.compare import compare
from tests.builds.samples import describe_files, module_named, run_tests, sample, statuses
from tests.support.maven import maven_totals
from tests.support.projects import edited, read_project, snapshot_of, write_project

FILES = sample("reactor")
DAYS = "modular/src/main/java/modular/Days.java"


@pytest.fixture(scope="module")
async def project(open_project):
    return await open_project(FILES)


@pytest.fixture(scope="module")
async def run(project):
    return await run_tests(project.checker, project.snapshot)


async def errors_after(project, path, old, new):
    compilation = await project.checker.compile(edited(project.snapshot, path, old, new))
    return [(f.path, f.code) for f in compilation.result.findings if f.severity == "error"]


async def test_the_totals_are_those_of_mvn_test(project, run, tmp_path):
    assert run.result.status == "passed", run.result
    assert run.result.counts == maven_totals(write_project(tmp_path, FILES))
    assert read_project(project.root).keys() == FILES.keys()
    assert not list(project.root.rglob("target"))


def test_junit_4_runs_with_processors_generated_sources_and_filtered_resources(run):
    assert statuses(run, "core") == {
        "processorsRun": "passed",
        "sourcesAreGenerated": "passed",
        "resourcesAreFiltered": "passed",
        "ignored": "skipped",
    }


def test_junit_6_runs_with_siblings_and_surefires_settings(run):
    assert statuses(run, "app") == {
        "greets": "passed",
        "endsWithTheName": "passed",
        "parametersHaveNames": "passed",
        "hasSurefiresSettings": "passed",
        "readsAndWritesInItsModule": "passed",
    }
    assert run.not_run == ("app.DeskIT",)


def test_testng_runs_in_custom_folders_and_the_default_package(run):
    assert statuses(run, "legacy") == {"knowsShortWords": "passed"}


async def test_each_compiler_execution_has_its_own_release(project):
    errors = await errors_after(project, "legacy/code/Words.java", "word.len", "word.strip().len")
    assert errors == [("legacy/code/Words.java", "compiler.err.cant.resolve.location.args")]


async def test_a_warning_is_an_error_where_the_build_says_so(project):
    path = "app/src/main/java/app/Desk.java"
    errors = await errors_after(project, path, "private final", "java.util.List raw; private final")
    assert errors == [(path, "compiler.warn.raw.class.use")]


async def test_a_module_sees_only_what_it_requires(project):
    errors = await errors_after(
        project, "modular/src/main/java/module-info.java", "java.sql", "java.xml"
    )
    assert errors == [(DAYS, "compiler.err.package.not.visible")]


async def test_an_edit_reaches_generated_code_and_other_modules(project, run):
    snapshot = edited(project.snapshot, "core/src/main/java/core/Person.java", "name", "title")
    compilation = await project.checker.compile(snapshot)
    assert "core/src/test/java/core/People.java" in {f.path for f in compilation.result.findings}


@pytest.mark.parametrize(
    ("path", "old", "failing"),
    [
        ("core/src/main/resources/core.properties", "${greeting}", "resourcesAreFiltered"),
        ("app/data/names.txt", "Ada", "readsAndWritesInItsModule"),
    ],
)
async def test_a_changed_file_that_a_test_reads_runs_it_again(project, run, path, old, failing):
    compilation = await project.checker.compile(edited(project.snapshot, path, old, "other"))
    again = await project.checker.early_tests(compilation, leave_slow=True)
    assert [test.method for test in again.tests if test.failures] == [failing]
    assert "runsOnTheModulePath" in {test.method for test in again.postponed}


def test_a_changed_template_calls_for_describing_again(project):
    assert is_build_input("core/src/main/java-templates/core/Build.java", project.model)
    assert not is_build_input("core/src/main/java/core/Person.java", project.model)


async def test_pmd_has_the_projects_rules_classpath_and_suppressions(project, run):
    result = await project.checker.pmd(run.compilation)
    # Lombok's and Spring's fields are not unused, and the `NOPMD` line is left alone.
    assert [(f.path.rpartition("/")[2], f.code, f.span.line) for f in result.findings] == [
        ("Desk.java", "SystemPrintln", 19),
        ("Desk.java", "MissingOverride", 25),
    ]


async def test_mutation_keeps_pits_exclusions_and_runs_in_a_spring_context(project, run):
    paths = ["app/src/main/java/app/Desk.java", "service/src/main/java/service/Quota.java"]
    mutation = await project.checker.mutation(run, paths)
    verdicts = {(one.mutant.method, one.mutant.mutator): one.verdict for one in mutation.results}
    assert verdicts == {
        ("greet", "EmptyObjectReturnValsMutator"): "killed",
        ("of", "NullReturnValsMutator"): "uncovered",
        ("allows", "ConditionalsBoundaryMutator"): "survived",
        ("allows", "NegateConditionalsMutator"): "killed",
        ("allows", "BooleanTrueReturnValsMutator"): "killed",
    }


def test_a_test_that_fails_only_in_our_runner_is_not_shown_as_failing(run):
    assert statuses(run, "modular") == {"readsTheYear": "passed", "runsOnTheModulePath": "passed"}
    assert any("slower" in note and "module path" in note for note in run.result.notes)


async def test_a_real_failure_in_a_module_that_differs_is_shown(project, run):
    again = await run_tests(
        project.checker, edited(project.snapshot, DAYS, "getYear", "getDayOfYear")
    )
    assert statuses(again, "modular") == {"readsTheYear": "failed", "runsOnTheModulePath": "passed"}


async def test_the_comparison_lists_each_difference(project, run):
    modular = module_named(project.model, "modular")
    model = project.model.model_copy(update={"modules": (modular,)})
    ours = [test for test in run.tests if test.method != "readsTheYear"]

    [comparison] = await compare(project.checker.own_build, model, project.snapshot, ours)

    assert comparison.differences == (
        "modular.DaysTest: Burnish has 1 run, 0 failed, 0 skipped; "
        "Maven has 2 run, 0 failed, 0 skipped.",
        "modular.DaysTest#runsOnTheModulePath: It passes only when Maven runs it.",
    )


async def test_a_module_that_cannot_be_analysed_stops_only_those_that_need_it(tmp_path, engine):
    files = {path: text for path, text in FILES.items() if not path.startswith(("mod", "service"))}
    files["pom.xml"] = "".join(
        line
        for line in FILES["pom.xml"].splitlines(True)
        if "modular" not in line and "service" not in line
    )
    files["core/pom.xml"] = FILES["core/pom.xml"].replace("4.13.2", "0.0.0")
    model = await describe_files(tmp_path, files)

    async with Checker(tmp_path, model, engine) as checker:
        run = await run_tests(checker, snapshot_of(tmp_path))

    assert "junit:junit:jar:0.0.0" in run.compilation.result.reason
    assert "needs classes of core" in module_named(model, "app").problem
    assert run.compilation.result.findings == ()
    assert [(test.module, test.status) for test in run.tests] == [("legacy", "passed")]
