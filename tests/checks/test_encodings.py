"""javac accepts and refuses the bytes that it does under Maven, and findings keep their places."""

import re

import pytest

from tests.support.maven import mvn
from tests.support.projects import pom

CODE = """\
public class A {{ // {0}
  int a() {{ /* {0} */ int spare = 1; return new Integer(2) + "{0}".length(); }}
}}
"""
PLAIN, STRAY = CODE.format("x"), CODE.format("é©😀 \udce9\udca0 \udced\udca0\udc80")
STRAY = STRAY.encode(errors="surrogateescape")
UNMAPPABLE, MARK = "compiler.err.unmappable.char", "byte-order-mark"
# The module's encoding, its compiler's settings, its file, and the error if there is one.
MODULES = {
    "stray": ("UTF-8", "", STRAY, None),
    "forked": ("UTF-8", "<fork>true</fork>", STRAY, UNMAPPABLE),
    "strict": ("UTF-8", "<failOnWarning>true</failOnWarning>", b"class A {} // \xe9", None),
    "undeclared": ("", "", STRAY, None),
    "latin": ("ISO-8859-1", "", CODE.format("Ã©é").encode("latin-1"), None),
    "japanese": ("Windows-31J", "", CODE.format("①表").encode("cp932"), None),
    "wide": ("UTF-16", "", CODE.format("é😀").encode("utf-16"), None),
    "marked": ("UTF-8", "", PLAIN.encode("utf-8-sig"), MARK),
    "marked-latin": ("ISO-8859-1", "", PLAIN.encode("utf-8-sig"), MARK),
    "marked-wide": ("UTF-8", "", PLAIN.encode("utf-16"), MARK),
    "unknown": ("UTF-9", "", PLAIN.encode(), "compiler.err.unsupported.encoding"),
}


@pytest.fixture(scope="module")
async def project(open_project):
    modules = "".join(f"<module>{name}</module>" for name in MODULES)
    parent = f"<packaging>pom</packaging><modules>{modules}</modules><properties>"
    files = {"pom.xml": pom(()).replace("<properties>", parent)}
    for name, (encoding, compiler, data, _) in MODULES.items():
        build = pom((), encoding=encoding, compiler=compiler)
        build = re.sub("<project.build.sourceEncoding></.*", "", build)
        files[f"{name}/pom.xml"] = build.replace(">project<", f">{name}<")
        files[f"{name}/src/main/java/A.java"] = data
    return await open_project(files)


def marked(project, findings, module):
    def text(finding):
        line = project.snapshot.source(finding.path).line(finding.span.line)
        return line[finding.span.column - 1 : finding.span.end_column - 1]

    return {each.code: text(each) for each in findings if each.path.startswith(f"{module}/")}


async def test_the_modules_that_fail_are_those_that_fail_under_maven(project):
    findings = (await project.checker.compile(project.snapshot)).result.findings
    errors = [(f.path.split("/")[0], f.code) for f in findings if f.severity == "error"]
    assert errors == [(name, error) for name, (*_, error) in MODULES.items() if error]
    output = mvn(project.root, "--fail-at-end", "compile").stdout
    assert re.findall(r"(\S+) \.+ FAILURE", output) == [name for name, _ in errors]


async def test_a_mark_and_an_unmappable_byte_are_named_with_the_next_step(project):
    findings = (await project.checker.compile(project.snapshot)).result.findings
    said = {(each.path.split("/")[0], each.code): each.message for each in findings}
    assert re.search("UTF-16 byte-order mark.*Save it as UTF-8", said["marked-wide", MARK])
    assert re.search(r"\(0xE9A0\).*Save the file as UTF-8", said["forked", UNMAPPABLE])


async def test_bytes_that_the_build_lets_pass_get_a_note(checker, sources):
    data = b"class A {} // Ren\xe9"
    result = (await checker.compile(sources().with_files({"src/main/java/A.java": data}))).result
    assert (result.status, result.findings) == ("passed", ())
    assert "unmappable bytes for UTF-8 in src/main/java/A.java" in result.notes[0]


@pytest.mark.parametrize("module", ["stray", "undeclared", "latin", "japanese", "wide"])
async def test_findings_stand_on_their_text(project, module):
    compilation = await project.checker.compile(project.snapshot)
    warnings = marked(project, compilation.result.findings, module)
    assert warnings["compiler.warn.has.been.deprecated.for.removal"] == "new Integer(2)"
    pmd = await project.checker.pmd(compilation)
    assert marked(project, pmd.findings, module)["UnusedLocalVariable"] == "spare"
