"""The tokens of `scontrol token`. Import this only for a cluster that serves REST: PyJWT is slow to load."""

import secrets
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import jwt

_ALGORITHM = "HS256"
# PyJWT would compare the times with the wall clock, and not with the cluster's.
_CHECKS: jwt.types.Options = {"verify_exp": False, "verify_iat": False, "require": ["exp", "sun"]}


class Claims(NamedTuple):
    user: str
    expiry: float


class Tokens:
    """The key is random and is never stored, so only this cluster can make a token that it accepts."""

    def __init__(self, is_user: Callable[[str], bool]) -> None:
        self._key = secrets.token_bytes(32)
        self._is_user = is_user
        self._claims = lru_cache(256)(self._decode)
        self._used: set[Claims] = set()
        self._cut_short: set[Claims] = set()

    def issue(self, user: str, now: float, lifespan: int) -> str:
        claims = Claims(user, int(now) + lifespan)
        # Two that are made in the same second are the same text, and the later is a new token all the same.
        self._used.discard(claims)
        self._cut_short.discard(claims)
        return jwt.encode({"exp": claims.expiry, "iat": int(now), "sun": user}, self._key, _ALGORITHM)

    def is_ours(self, token: str) -> bool:
        """Whether or not it has expired."""
        return self._claims(token) is not None

    def holder(self, token: str, now: float) -> str | None:
        """The name of the user for whom it is valid, if it is."""
        claims = self._claims(token)
        if not claims or claims.expiry < int(now) or claims in self._cut_short:
            return None
        return claims.user if self._is_user(claims.user) else None

    def note_use(self, token: str) -> bool:
        """Says whether it had been used before."""
        claims = self._claims(token)
        was_used = claims in self._used
        self._used.update(filter(None, [claims]))
        return was_used

    def expire(self, token: str) -> None:
        self._cut_short.update(filter(None, [self._claims(token)]))

    def _decode(self, token: str) -> Claims | None:
        try:
            claims = jwt.decode(token, self._key, [_ALGORITHM], _CHECKS)
        except (jwt.PyJWTError, UnicodeError, RecursionError):
            return None
        return Claims(claims["sun"], claims["exp"])
