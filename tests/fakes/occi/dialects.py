"""Where the three servers differ."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    name: str
    root: str  # The path that it is mounted under.
    storagelink: str  # The collections of the two kinds of link.
    networkinterface: str
    separator: str  # Between a link's attributes.
    created: int  # The status of a create,
    done: int  # of an action or a delete,
    conflict: int  # and of a request that the state forbids.
    booting: str  # The states of a server.
    stopped: str
    attached: str | None  # That of a storage link.
    template_scheme: str  # With os or resource filled in.


DIALECTS = {
    "rocci": Dialect(
        name="rocci",
        root="",
        storagelink="/link/storagelink/",
        networkinterface="/link/networkinterface/",
        separator=" ",
        created=201,
        done=200,
        conflict=409,
        booting="waiting",
        stopped="suspended",
        attached="active",
        template_scheme="http://site.example/occi/infrastructure/{}_tpl#",
    ),
    "ooi": Dialect(
        name="ooi",
        root="/occi1.1",
        storagelink="/storagelink/",
        networkinterface="/networklink/",
        separator="; ",
        created=200,
        done=204,
        conflict=409,
        booting="inactive",
        stopped="inactive",
        attached=None,
        template_scheme="http://schemas.openstack.org/template/{}#",
    ),
    "pyssf": Dialect(
        name="pyssf",
        root="",
        storagelink="/storage/link/",
        networkinterface="/network/interface/",
        separator="; ",
        created=201,
        done=200,
        conflict=400,
        booting="inactive",
        stopped="inactive",
        attached="mounted",
        template_scheme="http://site.example/{}#",
    ),
}
