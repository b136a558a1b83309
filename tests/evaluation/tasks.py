"""Small tasks in the form of HumanEval-X: `add` adds the task's number."""

import json
import re

from tests.support.model import fenced

HIDDEN_INPUT = 731_904
REFERENCE_MARK = "theReference"


def main_method(*checks):
    return (
        "public class Main {\n    public static void main(String[] args) {\n"
        "        Solution s = new Solution();\n"
        f"        List<Boolean> correct = Arrays.asList({', '.join(checks)});\n"
        "        if (correct.contains(false)) {\n            throw new AssertionError();\n"
        "        }\n    }\n}"
    )


def task(number, **changes):
    return {
        "task_id": f"Java/{number}",
        "prompt": "import java.util.*;\n\nclass Solution {\n"
        f"    /** Adds {number} to x. */\n    public int add(int x) {{\n",
        "canonical_solution": f"        int {REFERENCE_MARK} = x + {number};\n"
        f"        return {REFERENCE_MARK};\n    }}\n}}",
        "buggy_solution": f"        return x - {number};\n    }}\n}}",
        "bug_type": "operator misuse",
        "example_test": main_method(f"s.add(1) == {1 + number}"),
        "test": main_method(f"s.add({HIDDEN_INPUT}) == {HIDDEN_INPUT + number}"),
    } | changes


def python_task(number, **changes):
    def check(x):
        return f"def check(add):\n    assert add({x}) == {x + number}\n\ncheck(add)"

    return {
        "task_id": f"Python/{number}",
        "prompt": "import math\n\n\ndef zero():\n    return 0\n\n\n"
        f'def add(x):\n    """Adds {number} to x."""\n',
        "canonical_solution": f"    {REFERENCE_MARK} = x + {number}\n    return {REFERENCE_MARK}\n",
        "buggy_solution": f"    return x - {number}\n",
        "example_test": check(1),
        "test": check(HIDDEN_INPUT),
    } | changes


def write_tasks(folder, *tasks):
    path = folder / "tasks.jsonl"
    path.write_text("".join(json.dumps(each) + "\n" for each in tasks))
    return path


def number_in(request):
    return int(re.search(r"Adds (\d+) to x", request.prompt)[1])


def solution(expression):
    return fenced(f"class Solution {{\n    public int add(int x) {{ return {expression}; }}\n}}")


def python_solution(expression):
    return f"```python\ndef add(x):\n    return {expression}\n```"


def right(request):
    form = python_solution if "```python" in request.prompt else solution
    return form(f"x + {number_in(request)}")
