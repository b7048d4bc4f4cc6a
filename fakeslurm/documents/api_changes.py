"""What each version of the API changed in the documents. A name says how things are after the change.

A field's row says `since=` or `until=` one of these.
"""

from fakeslurm.documents.versions import ApiChange

V41, V42, V43, V44, V45 = map(ApiChange, range(41, 46))

PING_TELLS_RESPONDING = V42
PING_HAS_STATUS = V45  # in place of `pinged` and `mode`
