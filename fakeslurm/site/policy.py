"""Who may do what. Whoever is none of the site's other users is its `caller`."""

from fakeslurm.site.accounts import ROOT_USER, AdminLevel, Private
from fakeslurm.site.description import Site


def _admin_level(site: Site, uid: int) -> AdminLevel:
    return (site.users_by_uid.get(uid) or site.calling_user).admin_level


def is_root(site: Site, uid: int) -> bool:
    """Whoever stands in for the site's root. No level of administrator comes up to that."""
    return site.caller == ROOT_USER.name and uid not in site.users_by_uid


def is_administrator(site: Site, uid: int) -> bool:
    """Only an administrator changes nodes and partitions."""
    return _admin_level(site, uid) == "Administrator"


def is_operator(site: Site, uid: int) -> bool:
    return _admin_level(site, uid) != "None"


def is_private(site: Site, uid: int, what: Private) -> bool:
    """Whether PrivateData keeps this user from seeing other people's."""
    return what in site.private_data and not is_operator(site, uid)


def may_act_on_job(site: Site, uid: int, owner: int) -> bool:
    return uid == owner or is_operator(site, uid)


def may_update_job_as(uid: int, owner: int) -> bool:
    """For `scontrol --uid`, under which the caller has that user's rights and not their own."""
    return uid in (0, owner)
