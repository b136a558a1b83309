"""The models that an OpenAI-compatible server lists, and which to use if the user names none."""

import re
from datetime import date

from pydantic import BaseModel

# For a server that lists nothing to choose from, as OpenAI does to a key that may only chat.
FALLBACK_MODEL = "gpt-6-luna"
# An action makes many calls, so cheap tiers come first. The empty one is as in `gpt-5.5`.
_TIERS = ("luna", "mini", "terra", "nano", "", "sol")
# A gateway puts the maker first. Snapshots, and variants such as `-mini-tts`, do not match.
_GPT = re.compile(r"(?:openai/)?gpt-(?P<major>\d)(?:\.(?P<minor>\d+))?o?(?:-(?P<tier>[a-z]+))?")
_NOT_FOR_CHAT = ("audio", "codex", "cyber", "image", "pro", "realtime", "transcribe", "tts")


class _Meta(BaseModel):
    n_ctx: int | None = None
    n_params: int = 0


class Served(BaseModel):
    id: str
    # OpenAI goes on listing a model after this day, when it no longer answers.
    shutdown_date: str | None = None
    # The context size, from vLLM.
    max_model_len: int | None = None
    # From llama.cpp, whose context is shared out among the requests that it serves at once.
    meta: _Meta | None = None


class Catalogue(BaseModel):
    data: list[Served]

    def named(self, name: str) -> Served | None:
        return next((model for model in self.data if model.id == name), None)

    def preferred(self) -> Served | None:
        """The only model, as with llama.cpp and vLLM, else the newest GPT of the first tier."""
        if len(self.data) == 1:
            return self.data[0]
        today = date.today().isoformat()
        running = [m for m in self.data if not m.shutdown_date or m.shutdown_date[:10] > today]
        ranked = [(rank, model) for model in running if (rank := _rank(model.id))]
        return min(ranked, key=lambda entry: entry[0])[1] if ranked else None


def _rank(name: str) -> tuple[int, int, int, str] | None:
    """Lower is better. A tier that is new to us comes last, so that some model is always left."""
    gpt = _GPT.fullmatch(name)
    if not gpt or (tier := gpt["tier"] or "") in _NOT_FOR_CHAT:
        return None
    place = _TIERS.index(tier) if tier in _TIERS else len(_TIERS)
    return place, -int(gpt["major"]), -int(gpt["minor"] or 0), name
