"""What a review says of a change of behaviour, and of a test."""

from os.path import commonprefix

from burnish._actions.review.behaviour import BehaviourChange
from burnish._actions.review.calls import java_of
from burnish._actions.review.changed_tests import Fate, TestChange
from burnish._checks.results import TestResult
from burnish._core.wording import counted, file_name, listed, shortened
from burnish._search.comparison import Difference
from burnish._search.results import Behaviour, Effect

_LONGEST_VALUE = 100
# So much of two long values is shown before the place where they part.
_CONTEXT = 30
_VERBS = {
    "returns": ("returned", "returns"),
    "holds": ("was", "is"),
    "throws": ("threw", "throws"),
}
HARMLESS_FATES: dict[Fate, str] = {
    "updated": "Updated to the new behaviour",
    "moved": "Moved, renamed or merged",
    "edited": "Edited, with no loss seen",
    "obsolete": "Removed with the code that they tested",
}


def value_of(behaviour: Behaviour) -> str:
    """A value, or an exception with its message. Anything else is said in words."""
    effect = behaviour.effect
    if effect and effect.kind == "throws":
        return f"{effect.subject}: {effect.text}" if effect.value else effect.subject
    return effect.text if effect and effect.text and effect.kind != "calls" else behaviour.summary


def behaviour_message(change: BehaviourChange) -> str:
    """Its first line stands alone. The rest is the Java that comes before."""
    sentence = _contrast(change.difference)
    if not change.compiles:
        return f"{sentence} {_verdict(change)} Burnish has no Java for it that compiles here."
    return "\n".join([f"{sentence} {_verdict(change)}", *java_of(change.difference)[:-1]])


def _contrast(difference: Difference) -> str:
    old, new = (each.effect for each in difference.behaviours)
    if not (old and new) or (old.kind != new.kind and {old.kind, new.kind} & {"holds", "calls"}):
        was, now = (shortened(each.summary, 2 * _LONGEST_VALUE) for each in difference.behaviours)
        return f"`{difference.call}` {was} in the old code, and now {now}."
    if old.kind == new.kind == "calls":
        return f"`{difference.call}` {_calls(old, new)}."
    lead = f"After `{difference.call}`, " if old.kind == "holds" else ""
    skipped = max(0, len(commonprefix([old.text, new.text])) - _CONTEXT)  # noqa: RUF071
    was, now = _deed(old, 0, skipped), _deed(new, 1, skipped)
    if difference.kind == "constant":
        was, now = was.replace("returned", "was", 1), now.replace("returns", "is", 1)
    return f"{lead}`{java_of(difference)[-1]}` {was} and now {now}."


def _calls(old: Effect, new: Effect) -> str:
    """Of a collaborator. The text of each is a count."""
    if new.text == "0":
        return f"no longer calls `{old.subject}`"
    if old.text == "0":
        return f"now also calls `{new.subject}`"
    if old.subject != new.subject:
        return f"called `{old.subject}` and now calls `{new.subject}`"
    was, now = ({"1": "once", "2": "twice"}.get(e.text, f"{e.text} times") for e in (old, new))
    return f"called `{old.subject}` {was} and now calls it {now}"


def _deed(effect: Effect, tense: int, skipped: int) -> str:
    verb, text = _VERBS[effect.kind][tense], effect.text
    if len(text) > _LONGEST_VALUE:
        rest = text[skipped:]
        text = (
            f"{'...' * bool(skipped)}{rest[:_LONGEST_VALUE]}{'...' * (len(rest) > _LONGEST_VALUE)}"
        )
    if effect.kind == "throws":
        message = text.replace("\r", r"\r").replace("\n", r"\n")
        return (
            f'{verb} {effect.subject}("{message}")' if effect.value else f"{verb} {effect.subject}"
        )
    return f"{verb} {text or 'normally'}"


def _verdict(change: BehaviourChange) -> str:
    if change.noticed_by is None:
        return "Whether a test notices is not known."
    if change.noticed_by:
        return f"Tested by {listed(map(name_of, change.noticed_by))}."
    if change.broken:
        return f"{counted(len(change.broken), 'test')} failed for it, and none expects it."
    return "No test notices."


def name_of(test: TestResult) -> str:
    return test.name.rpartition(".")[2]


def test_message(change: TestChange) -> str:
    name, failure = name_of(change.new or change.old), change.failure
    why = shortened(failure.message or failure.exception, 200).rstrip(".") if failure else ""
    if mutant := change.mutant:
        place = f"{file_name(mutant.path)}:{mutant.line}"
        return (
            f"{name} was weakened. It failed if {mutant.change} at {place}, and now no test does."
        )
    if change.fate == "weakened":
        return (
            f"{name} was weakened. It passes on the old code and the new, but its old form fails "
            f"on the new: {why}."
        )
    what = f"{name} was {change.fate}."
    if change.fate == "disabled" and change.new is None:
        what = f"{name} was disabled: the build no longer runs it."
    return f"{what} It would fail on the new code: {why}." if failure else what
