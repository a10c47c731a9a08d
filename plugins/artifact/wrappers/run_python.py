"""Runs a TOSCA operation's script: run_python.py SCRIPT 'VARIABLE...' 'OUTPUT...'

The variables become globals of the script, and its outputs are read from its globals.
"""

import json
import os
import shutil
import subprocess
import sys
import types


def main() -> None:
    script, variables, outputs = sys.argv[1], sys.argv[2].split(), sys.argv[3].split()
    ctx, environment, own_pid = shutil.which("ctx") or "ctx", dict(os.environ), os.getpid()
    sys.argv, sys.path[0] = [script], os.path.dirname(script)
    module = types.ModuleType("__main__")
    scope = vars(module)
    scope.update({name: environment[name] for name in variables if name in environment})
    scope["__file__"] = script
    with open(script, "rb") as source:
        code = compile(source.read(), script, "exec")
    sys.modules["tutti_wrapper"], sys.modules["__main__"] = sys.modules["__main__"], module
    try:
        exec(code, scope)
    except SystemExit as end:
        if end.code:
            raise
    if outputs and os.getpid() == own_pid:
        found = {name: scope[name] for name in outputs if name in scope}
        request = json.dumps(["returns", [found]], default=str, allow_nan=False).encode()
        reply = subprocess.check_output([ctx, "--call"], input=request, env=environment)
        sys.exit(json.loads(reply.decode()).get("error"))


if __name__ == "__main__":
    main()
