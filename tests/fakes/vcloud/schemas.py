"""VMware's XML schemas, where $REFERENCE names a folder that has them."""

import os
from functools import cache
from pathlib import Path


@cache
def _schema():
    from lxml import etree

    folder = Path(os.environ["REFERENCE"]).resolve() / "specs/vcloud/xsd"
    # It maps the schemas' imports to local files.
    os.environ["XML_CATALOG_FILES"] = str(folder / "schemas/external/catalog.xml")
    return etree.XMLSchema(etree.parse(str(folder / "all.xsd"), etree.XMLParser(no_network=True)))


def validate(body):
    """Raises unless `body` is valid. Says whether there were schemas to ask."""
    if "REFERENCE" not in os.environ:
        return False
    from lxml import etree

    # The schemas end at API 30.0, before a disk's size came in MB.
    _schema().assertValid(etree.fromstring(body.replace(b' sizeMb="', b' size="')))
    return True
