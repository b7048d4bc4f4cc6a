"""`scontrol token`"""

from fakeslurm.commands.console import Console
from fakeslurm.commands.submission.values import INT_MAX, number
from fakeslurm.releases import changes
from fakeslurm.rpc.fetch_token import FetchToken
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.integers import as_int32, integer_or_zero
from fakeslurm.vocabulary.errors import SlurmError
from fakeslurm.vocabulary.refusals import Refusal

USUAL_LIFESPAN = 1800


def token(console: Console, words: list[str]) -> Run[None]:
    lifespan, user = USUAL_LIFESPAN, None
    for word in words[1:]:
        key, equals, text = word.partition("=")
        if equals and key.lower() == "lifespan":
            lifespan = _lifespan(console, text)
        elif equals and key.lower() == "username":
            user = text
        else:
            console.abort(f"Invalid option: `{word}`")
    try:
        console.call.out(f"SLURM_JWT={(yield from console.call.send(FetchToken(lifespan, user)))}")
    except SlurmError as error:
        if not console.has(changes.TOKEN_ERROR_EXPLAINED):
            console.abort("Error fetching token")
        is_silence = error.errno in (Refusal.NO_CONTACT.errno, Refusal.TIMED_OUT.errno)
        stage = "receiving response" if is_silence else "with request"
        console.fail(f"slurm_fetch_token: error {stage}: {error.reason}")


def _lifespan(console: Console, text: str) -> int:
    if not console.has(changes.TOKEN_LIFESPAN_CHECKED):
        return as_int32(integer_or_zero(text)) or USUAL_LIFESPAN
    if text.lower() in ("infinite", "unlimited"):
        return INT_MAX - 1
    return number("lifespan", least=1)(console.call, text)
