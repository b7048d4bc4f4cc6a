"""Who may do what. Whoever is none of the site's listed users is its administrator."""

from fakeslurm.site.description import Site


def is_administrator(site: Site, uid: int) -> bool:
    """Only an administrator changes nodes and partitions."""
    user = site.users_by_uid.get(uid)
    return user is None or user.admin_level == "Administrator"


def is_operator(site: Site, uid: int) -> bool:
    user = site.users_by_uid.get(uid)
    return user is None or user.admin_level != "None"


def may_act_on_job(site: Site, uid: int, owner: int) -> bool:
    return uid == owner or is_operator(site, uid)


def may_update_job_as(uid: int, owner: int) -> bool:
    """For `scontrol --uid`, under which the caller has that user's rights and not their own."""
    return uid in (0, owner)


def account_for(site: Site, uid: int, asked: str) -> str:
    """With accounting, an account that it does not know gives way to the user's default."""
    account = asked.lower()
    if not site.accounting or account in site.account_names:
        return account
    return site.association_of(uid).account


def qos_for(site: Site, asked: str) -> str:
    """An unknown QOS gives way to none, which is "", and so does any without accounting."""
    qos = site.qos_named(asked) if asked else site.default_qos
    return qos.name if qos and site.accounting else ""


def submit_limit_passed(site: Site, qos: str, unfinished: int) -> str | None:
    """Slurm's name for the limit that keeps a user from having this many unfinished jobs, if one does."""
    limit = (site.qos_named(qos) or site.default_qos).max_submit_jobs
    return "QOSMaxSubmitJobPerUserLimit" if limit is not None and unfinished > limit else None
