"""An Ansible callback that tells Tutti a playbook's `set_stats` data, and the facts it needs."""

import json
import os
import subprocess
from typing import Any

from ansible.plugins.callback import CallbackBase  # type: ignore


class CallbackModule(CallbackBase):  # type: ignore
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "tutti_outputs"

    def __init__(self) -> None:
        super().__init__()
        self.wanted = json.loads(os.environ["TUTTI_OUTPUTS"])
        self.facts: dict[str, Any] = {}

    def v2_runner_on_ok(self, result: Any) -> None:
        for one in [result._result, *result._result.get("results", [])]:
            facts = one.get("ansible_facts", {}) if isinstance(one, dict) else {}
            self.facts.update({name: facts[name] for name in self.wanted if name in facts})

    def v2_playbook_on_stats(self, stats: Any) -> None:
        data = {name: value for one in stats.custom.values() for name, value in one.items()}
        request = json.dumps(["returns", [data, self.facts]], default=str).encode()
        subprocess.check_output(["ctx", "--call"], input=request)
