"""Installs and uninstalls a stack on any cloud while killing Tutti at random moments."""

import os
import random
import time

from support.rest import ENDED

# CLOUD_KILLS=50 runs a long campaign.
CLOUD_KILLS = int(os.environ.get("CLOUD_KILLS", 6))


def survive_kills(
    daemon, main_file, inputs, *, installed, uninstalled, progress, stride=10, kills=CLOUD_KILLS
):
    """Deploys, installs, uninstalls and deletes "stack" until `kills` kills have met work.

    installed(), uninstalled()  check the cloud after each workflow: no twin, nothing left over.
    progress()                  counts the cloud's requests. A kill comes after 1 to `stride` more,
                                so that it falls amid the work however slow the machine is.

    Half of the kills are kept for uninstalls. Gives the number that each workflow met.
    """
    seed = int(os.environ.get("SEED", random.randrange(10**6)))
    print(f"SEED={seed}")
    chance = random.Random(seed)
    wanted = {"install": kills - kills // 2, "uninstall": kills // 2}
    met = dict.fromkeys(wanted, 0)

    daemon.upload("stack", main_file)
    for _ in range(10 + 2 * kills):
        daemon.put("/deployments/stack", {"blueprint_id": "stack", "inputs": inputs}, expect=201)
        for workflow, check in (("install", installed), ("uninstall", uninstalled)):
            execution = daemon.execute("stack", workflow)["id"]
            while met[workflow] < wanted[workflow]:
                if not _reach(daemon, execution, progress, progress() + chance.randint(1, stride)):
                    break
                time.sleep(chance.choice([0, 0, chance.uniform(0, 0.03)]))
                daemon.restart()
                # Only a kill that certainly met work counts.
                met[workflow] += not _has_ended(daemon, execution)
            daemon.finished(execution)
            check()
        daemon.delete("/deployments/stack", expect=204)
        if met == wanted:
            return met
    raise AssertionError(f"the workflows end too soon to be killed: {met} of {wanted}")


def _has_ended(daemon, execution):
    return daemon.get(f"/executions/{execution}")["status"] in ENDED


def _reach(daemon, execution, progress, goal):
    """Waits until `progress` reaches `goal`; false if the execution ends first."""
    for _ in range(1200):
        for _ in range(50):
            if progress() >= goal:
                return True
            time.sleep(0.002)
        if _has_ended(daemon, execution):
            return False
    raise AssertionError("the execution neither ends nor calls the cloud")
