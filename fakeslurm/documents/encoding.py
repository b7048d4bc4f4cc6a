"""A document as text, laid out as Slurm lays it out."""

import json

import msgspec

from fakeslurm.documents.shapes import Json


def to_json(document: Json, *, pretty: bool = True) -> bytes:
    """Without a final newline. Bytes of a name that are not UTF-8 go out as they came in, as in Slurm."""
    text = json.dumps(document, ensure_ascii=False, check_circular=False, separators=(",", ":"))
    compact = text.encode(errors="surrogateescape").replace(b"/", rb"\/")
    return msgspec.json.format(compact, indent=2) if pretty else compact
