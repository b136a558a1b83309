"""Compiles the calls that a comparison shows, and runs them as the build would run a test."""

from burnish._actions.review.versions import files_of
from burnish._checks.compiling.compilation import errors_of
from burnish._core.progress import no_progress

_CLASS = """{package}
{imports}
@SuppressWarnings("deprecation")
public class Shown{number}Test {{
    static void expect(Object stated, Object actual) {{
        boolean same = stated instanceof Double && actual instanceof Double
            ? Math.abs((Double) stated - (Double) actual) < 1e-6
            : java.util.Objects.deepEquals(stated, actual);
        if (!same) throw new AssertionError(stated + " was stated, and it is " + actual);
    }}

    @{annotation} public void call() throws Throwable {{
        {body}
    }}
}}
"""
_THROWS = """try {{ {call} }} catch (Throwable caught) {{
            expect("{type}", caught.getClass().getSimpleName()); {message} return;
        }}
        throw new AssertionError("It throws nothing.");"""


async def wrong_claims(checker, old, new, differences):
    """Those that do not hold, and how many are stated in words alone and so cannot be checked."""
    wrong, unchecked = [], 0
    for version, compilation in enumerate((old, new)):
        module = next(module for module in checker.model.modules if module.tests)
        folder = next(each.roots[0] for each in module.source_sets if each.is_test)
        texts = {}
        for number, difference in enumerate(differences):
            check = _check(difference, difference.behaviours[version].effect)
            unchecked += check is None
            path, text = _test_class(difference, number, check, module.tests.framework)
            texts[f"{folder}/{path}"] = text
        if texts:
            wrong += await _failures(checker, compilation.snapshot, texts)
    return wrong, unchecked


async def _failures(checker, snapshot, texts):
    others = dict.fromkeys(files_of(checker.model, snapshot.files, tests=True))
    compilation = await checker.compile(snapshot.with_files(others).with_texts(texts))
    if not compilation.ok:
        return [f"{error.path}: {error.message}" for error in errors_of(compilation)]
    run = await checker.check_tests(compilation, no_progress, for_mutation=False)
    assert len(run.tests) == len(texts), run.result
    return [f"{test.name}: {test.failures[0].message}" for test in run.tests if test.failures]


def _test_class(difference, number, check, framework):
    package = difference.subject.rpartition(".")[0]
    body = " ".join([*difference.setup, check or _statement(difference)])
    text = _CLASS.format(
        package=f"package {package};" if package else "",
        imports="".join(f"import {each};\n" for each in difference.imports),
        number=number,
        annotation="org.junit.Test" if framework == "junit4" else "org.junit.jupiter.api.Test",
        # What has no check still has to compile.
        body=body if check else f"if (System.nanoTime() == 0) {{ {body} }}",
    )
    return f"{package.replace('.', '/')}/Shown{number}Test.java".lstrip("/"), text


def _statement(difference):
    return (
        f"expect(null, {difference.call});"
        if difference.kind == "constant"
        else f"{difference.call};"
    )


def _check(difference, effect):
    call = _statement(difference)
    # Mockito cannot see the calls of a static method.
    if effect is None or (effect.kind == "calls" and effect.subject[0].isupper()):
        return None
    if effect.kind == "throws":
        message = f"expect({effect.value}, caught.getMessage());" if effect.value else ""
        return _THROWS.format(call=call, type=effect.subject, message=message)
    before = " ".join([f"try {{ {call} }} catch (RuntimeException e) {{ }}", *effect.steps])
    if effect.kind == "calls":
        mock, _, method = effect.subject.partition(".")
        times = f"org.mockito.Mockito.times({effect.value})"
        return f"{before} org.mockito.Mockito.verify({mock}, {times}).{method};"
    before = before if effect.kind == "holds" else ""
    if effect.value:
        return f"{before} expect({effect.value}, {effect.subject});"
    return f"{before} expect(true, {effect.subject} != null);" if effect.text else call
