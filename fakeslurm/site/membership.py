"""Which association and QOS a job gets."""

from fakeslurm.site.accounts import NORMAL_QOS, Association
from fakeslurm.site.database import Database


def association_for(
    database: Database, user: str, account: str = "", partition: str = ""
) -> Association | None:
    """Without an account, it is the user's default. One for the partition comes before one for all."""
    if not account and (known := database.users.get(user)):
        account = known.default_account
    return database.find(account, user, partition) or database.find(account, user)


def default_qos(database: Database, association: Association | None) -> str:
    """The name of the QOS for a job that asks for none. The association may not be allowed it."""
    whole = database.inherited(association or database.root)
    if whole.default_qos or len(whole.qos) != 1:
        return whole.default_qos or NORMAL_QOS.name
    return whole.qos[0]
