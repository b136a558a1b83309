"""The policy's table and the wording cover every rule."""

import ast
from pathlib import Path
from typing import get_args

from burnish._core.proposals import Kind
from burnish._verify import rules
from burnish._verify.claim import Claim
from burnish._verify.observations import Observation, Rule, broken, held, unknown
from burnish._verify.policy import INTENTS, TABLE, Policy
from burnish._verify.wording import SENTENCES, sentence


def test_each_rule_has_a_weight_for_each_intent():
    assert set(TABLE) == set(get_args(Rule))
    assert set(INTENTS) == {*get_args(Kind), "bug-rule"}
    for weights in TABLE.values():
        assert len(weights.split()) == len(INTENTS)
        assert set(weights.split()) <= {"R", "C", "-"}


def test_unknown_is_not_held_and_a_review_refuses_nothing():
    seen = [held("behaviour-kept"), unknown("behaviour-kept"), broken("null-pointers-kept")]
    assert Policy.of(Claim("clean-up")).objections(seen) == [unknown("behaviour-kept")]
    assert Policy.of(Claim("review")).objections(map(broken, TABLE)) == []


def test_each_sentence_can_be_said():
    assert set(SENTENCES) == set(TABLE)
    for rule, ways in SENTENCES.items():
        assert all(sentence(Observation("broken", rule, how, reason="Why.")) for how in ways)


def test_what_the_rules_observe_has_a_sentence():
    observed = set()
    for file in Path(rules.__file__).parent.glob("*.py"):
        for call in ast.walk(ast.parse(file.read_text())):
            outcome = getattr(getattr(call, "func", None), "id", None)
            if outcome in ("held", "broken", "unknown"):
                words = [getattr(argument, "value", None) for argument in call.args]
                observed |= {(*words, outcome)[:2]} if all(words) else set()
    assert len(observed) > len(TABLE)
    assert [(rule, how) for rule, how in observed if how not in SENTENCES[rule]] == []
