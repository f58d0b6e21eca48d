"""Writes the bundles of a game: what `pfahler provision` does, for a command or a page."""

from collections.abc import Collection
from pathlib import Path

from hub.app.provision import bundles, folder
from hub.app.provision.hardware import needed_by
from hub.app.provision.site import Site
from hub.settings import BUNDLES
from hub.storage.secret_store import SecretStore
from props.errors import InvalidInputError, quoted, suggestion
from props.gamefile import Source
from props.protocol import NODE_ID


def provision(
    source: Source,
    game_folder: Path,
    data: Path,
    site: Site,
    out: Path | None = None,
    spare: Collection[str] = (),
    renew: Collection[str] = (),
) -> dict[str, Path]:
    """Write a bundle for each node and one for a hub on a Pi, and return each node's folder by its id.

    `out` is `bundles` in the data directory by default. `spare` adds nodes that the game does not list,
    and `renew` gives nodes a new password. Raises PfahlerError before anything is written.
    """
    secret_store, out = SecretStore(data), out or data / BUNDLES
    nodes = _nodes(source, secret_store, spare, renew)
    places = {node: out / f"node-{node}" for node in nodes}
    for place in *places.values(), out / "hub":
        folder.refuse_unless_ours(place)
    wirings = {
        node: folder.earlier_wiring(place) or bundles.wiring_for(needed_by(source.game, node))
        for node, place in places.items()
    }
    if renew:
        secret_store.revoke("nodes", [node.lower() for node in renew])
    for node in secret_store.secrets("nodes", nodes):
        folder.write_bundle(places[node], bundles.node_bundle(node, secret_store, site, wirings[node]))
    folder.write_bundle(out / "hub", bundles.hub_bundle(source, game_folder, secret_store, site))
    if site.outside_broker:
        folder.write_files(out / "outside-broker", bundles.outside_broker_files(secret_store, site))
    return places


def _nodes(
    source: Source, secret_store: SecretStore, spare: Collection[str], renew: Collection[str]
) -> list[str]:
    known = [*source.game.nodes, *secret_store.known("nodes")]
    problems = [
        f"--spare: {quoted(node)} cannot be a node's id. Use up to 64 letters, digits and hyphens."
        for node in spare
        if not NODE_ID.fullmatch(node.lower())
    ] + [
        f"--renew: there is no node {quoted(node)}. {suggestion(node, known)}"
        for node in renew
        if node.lower() not in known
    ]
    if problems:
        raise InvalidInputError(*problems)
    return list(dict.fromkeys(node.lower() for node in (*source.game.nodes, *spare, *renew)))
