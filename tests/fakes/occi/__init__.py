"""An OCCI server in the dialects of rOCCI-server, ooi and pyssf, and a Keystone for it."""

from fakes.occi.dialects import DIALECTS
from fakes.occi.keystone import FakeKeystone
from fakes.occi.pki import Pki
from fakes.occi.site import FakeOcci

__all__ = ["DIALECTS", "FakeKeystone", "FakeOcci", "Pki"]
