"""Printing a document in the API version and the language that --json or --yaml asked for."""

from collections.abc import Sequence

from fakeslurm.commands.document_options import Serialization
from fakeslurm.commands.invocation import Invocation
from fakeslurm.documents.encoding import to_json
from fakeslurm.documents.envelope import Body, Document, Meta
from fakeslurm.documents.shapes import Json, View
from fakeslurm.documents.versions import Api, apis_of, newest_api
from fakeslurm.releases import changes
from fakeslurm.vocabulary.errors import NotModelled

_MEDIA_TYPES = {"json": "application/json", "yaml": "application/x-yaml"}


def print_document(
    call: Invocation,
    asked: Serialization,
    document: Document[Body],
    body: Body,
    *,
    argv: Sequence[str] | None = None,
    words: Sequence[str] | None = None,
) -> bool:
    """Whether the version was known. `words` are the arguments that a subcommand gets, if there is one."""
    if print_parsers(call, asked):
        return True
    version, plus, flags = ("latest" if asked.parser is None else asked.parser).partition("+")
    if not (api := _find_api(call, version)):
        media_type = _MEDIA_TYPES[asked.language]
        call.error(f"{media_type} output not supported by {newest_api(call.release).plugin}")
        return False
    if flags not in ("", "fast"):  # that one only spares Slurm some checks
        raise NotModelled(f"--{asked.language} with +{flags}")
    if not document.exists_in(api):
        return True
    command = argv or [call.command, *call.args]
    if not call.release.has(changes.DOCUMENTS_HOLD_WHOLE_COMMAND):
        command = (command if words is None else words)[:-1]
    user, group = call.user_name(call.caller.uid), call.group_name(call.caller.gid)
    meta = Meta(user, group, command, parser_flags=plus + flags)
    view = View(api, call.site, call.users, call.now, call.env)
    call.out(_serialize(call, asked.language, document.write(body, view, meta)))
    return True


def print_parsers(call: Invocation, asked: Serialization) -> bool:
    """Whether a list of the versions was asked for, in place of a document."""
    if (asked.parser or "").lower() != "list":
        return False
    call.err("Possible data_parser plugins:")
    for api in apis_of(call.release).values():
        call.out(api.plugin)
    return True


def _find_api(call: Invocation, version: str) -> Api | None:
    name = version.removeprefix("data_parser/")
    if api := newest_api(call.release) if name == "latest" else apis_of(call.release).get(name):
        return api
    if not version:
        call.error("data_parser_g_new: invalid plugin ")
    elif "," in version:
        call.error(f"data_parser_g_new: rejecting ambiguous plugin {version}")
    else:
        call.error(f"load_plugins: unable to find plugin: data_parser/{name}")
        call.error(
            "data_parser_g_new: failure loading plugins: Plugin has invalid format or unable to be loaded"
        )
    return None


def _serialize(call: Invocation, language: str, written: Json) -> str:
    if language == "yaml":
        from fakeslurm.documents.yaml_encoding import to_yaml

        return to_yaml(written)
    is_compact = call.env.get("SLURM_JSON", "").lower() == "compact"
    pretty = not (is_compact and call.release.has(changes.SLURM_JSON_VARIABLE))
    return to_json(written, pretty=pretty).decode(errors="surrogateescape")
