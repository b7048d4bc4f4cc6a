"""Who may do what. Whoever is none of the site's listed users is its administrator."""

from fakeslurm.site.description import Site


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
