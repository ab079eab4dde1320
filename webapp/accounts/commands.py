"""`germo grant` and `revoke`."""

import click

from webapp.opening import open_services

_wikimedia_option = click.option("--wikimedia", is_flag=True, help="NAME is a Wikimedia user, who signs in there.")


@click.command()
@click.argument("name")
@click.option("--role", type=click.Choice(["researcher", "admin"]), default="researcher", show_default=True)
@_wikimedia_option
@click.option("--url", envvar="GERMO_URL", default="http://127.0.0.1:8000", help="For the link. By default GERMO_URL.")
@click.option("--token", "wants_token", is_flag=True, help="Print a new API token in place of a link.")
def grant(name: str, role: str, wikimedia: bool, url: str, wants_token: bool) -> None:
    """Give someone a role, and print a link that signs them in once within an hour. Run it again for a new link."""
    from webapp.accounts import roles

    database = open_services().database
    account = roles.grant(database, name, roles.Role(role), wikimedia=wikimedia)
    if wants_token:
        click.echo(roles.issue_api_token(database, account))
    elif wikimedia:
        # A link would let whoever holds it publish as this user.
        click.echo(f"{name} has the role {role} when signed in through Wikimedia.")
    else:
        click.echo(url.rstrip("/") + roles.issue_link(database, account))


@click.command()
@click.argument("name")
@_wikimedia_option
def revoke(name: str, wikimedia: bool) -> None:
    """Take someone's role away, with their link and API token."""
    from webapp.accounts import roles

    roles.grant(open_services().database, name, None, wikimedia=wikimedia)
