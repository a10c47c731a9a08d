// spawn COUNT AT_ONCE PROGRAM: runs a program many times, and does nothing else.

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/// Each lane is a process, so that one's wait for an exec holds up no other.
static int run_lane(int count, char** command) {
  for (int done = 0; done < count; ++done) {
    const pid_t child = vfork();
    if (child == 0) {
      execv(command[0], command);
      _exit(127);
    }
    int status = 0;
    if (child < 0 || wait(&status) < 0 || status != 0) return 1;
  }
  return 0;
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const int count = atoi(argv[1]);
  const int lanes = atoi(argv[2]);
  for (int lane = 0; lane < lanes; ++lane) {
    const pid_t child = fork();
    if (child < 0) return 1;
    if (child == 0) return run_lane((count + lane) / lanes, argv + 3);
  }
  int failed = 0;
  for (int status = 0; wait(&status) > 0;) failed |= status != 0;
  return failed;
}
