"""Inside the server, text is UTF-8 with escapes for other bytes, whatever the server's own locale."""


def decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def parse_environment(entries: bytes) -> dict[str, str]:
    return dict(entry.split("=", 1) for entry in decode(entries).split("\0") if "=" in entry)
