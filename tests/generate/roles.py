"""A script for the model that answers each kind of prompt from a list of its own."""

import re

from tests.support.model import fenced

_MARKS = {
    "fix": "Correct your implementation",
    "tests": "ordinary inputs and edge cases",
    "derive": "work out the value of the expression",
    "question": "Two implementations differ",
    "write": "make no special case of an example",
}


def _role_of(request):
    return next((role for role, mark in _MARKS.items() if mark in request.prompt), "other")


def by_role(**replies):
    """The last reply of a role repeats. A role with none gets words that hold no code."""
    waiting = {role: list(each) for role, each in replies.items()}

    def answer(request):
        queue = waiting.get(_role_of(request), ["I have nothing to add."])
        reply = queue.pop(0) if len(queue) > 1 else queue[0]
        return reply(request) if callable(reply) else reply

    return answer


def asked(server, role):
    return [request for request in server.requests if _role_of(request) == role]


def grades(body, package="school"):
    return fenced(
        f"package {package};\n\npublic class Grades {{\n"
        f"    public boolean passes(int score) {{\n        {body}\n    }}\n}}"
    )


def grades_test(name="GradesTest", **bodies):
    methods = "".join(
        f"\n    @Test\n    void {method}() {{\n        {body}\n    }}\n"
        for method, body in bodies.items()
    )
    return (
        "package school;\n\nimport static org.junit.jupiter.api.Assertions.*;\n\n"
        f"import org.junit.jupiter.api.Test;\n\nclass {name} {{\n{methods}}}\n"
    )


def expects(score, verdict):
    return f"assertEquals({str(verdict).lower()}, new Grades().passes({score}));"


DESCRIPTION = "A class Grades. passes(score) is true for a score of fifty or more."
RIGHT = "return score >= 50;"
OFF_BY_ONE = "return score > 50;"
BACKWARDS = "return score < 50;"
TRUSTED = grades_test(high=expects(80, True), low=expects(20, False), edge=expects(50, True))


def derived(request):
    """What a model that understands the description answers."""
    questions = re.findall(r"ask\((\d+), new Grades\(\).passes\((\d+)\)\)", request.prompt)
    return "\n".join(f"{number}: {int(score) >= 50}" for number, score in questions)


def undecided(**more):
    """The candidates differ at a score of fifty, which no sampled test has."""
    sampled = fenced(grades_test(high=expects(80, True), low=expects(20, False)))
    writes = [grades(OFF_BY_ONE)] * 3 + [grades(RIGHT)]
    return by_role(write=writes, tests=[sampled], derive=[derived], **more)
