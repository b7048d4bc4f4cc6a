"""What each version of the API changed in requests and endpoints. A name says how things are afterwards."""

from fakeslurm.documents.api_changes import V41, V42, V45

WARNINGS_QUOTE_THE_VALUE = V41
NUMBERS_READ_AS_STRUCTS = V41  # which warns of their unknown keys, and not of a plain number
UNKNOWN_FLAG_PASSED_OVER = V41  # it is still an error, but the rest of the request is carried out
NO_RESULTS_ARE_NULL = V41
ACCOUNT_QUERY_HAS_FLAGS = V41
FEWER_ACCOUNTING_FILTERS = V41
SUBMISSION_HAS_NO_RESULT = V42  # nor has an update the id of a job
TIMES_TAKEN_AS_DIGITS = V42  # in a string, so also in a query
SIGNAL_HAS_STATUS = V42
SHARED_STANDS_ALONE = V42  # without `exclusive` and `oversubscribe`
ASSOCIATION_QUERY_HAS_FLAGS = V42  # and that for QOS
FORMAT_AND_POWER_FLAGS_REMOVED = V45
