"""Makes a shard's file, which is the operation's output. It can safely run twice."""

import fcntl
import os

disk, name = os.environ["disk"], os.environ["name"]
file = os.path.join(disk, name + ".shard")

with open(os.path.join(disk, "lock"), "w") as lock:
    fcntl.flock(lock, fcntl.LOCK_EX)  # A disk takes one writer at a time.
    with open(file, "w") as shard:
        shard.write(name + "\n")
