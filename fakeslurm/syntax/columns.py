"""Columns of a listing. Slurm counts their widths in bytes, and will cut a character in two."""


def byte_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="surrogateescape"))


def fit(text: str, width: int, *, right: bool, cut_mark: str = "") -> str:
    """Pad or cut `text` to `width` bytes. Text that is cut ends in `cut_mark`, such as sacct's "+"."""
    if text.isascii():
        if len(text) <= width:
            return text.rjust(width) if right else text.ljust(width)
        return (text[: max(width - len(cut_mark), 0)] + cut_mark)[:width]
    data = text.encode(errors="surrogateescape")
    if len(data) <= width:
        padding = " " * (width - len(data))
        return padding + text if right else text + padding
    return (data[: max(width - len(cut_mark), 0)] + cut_mark.encode())[:width].decode(
        errors="surrogateescape"
    )


def first_byte(text: str) -> str:
    return text.encode(errors="surrogateescape")[:1].decode(errors="surrogateescape")
