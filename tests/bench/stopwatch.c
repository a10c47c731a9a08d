// stopwatch REPORT COMMAND...: times a command, then waits for whatever it has left running.
//
// REPORT gets the seconds, the command's peak memory, and the largest peak among those it left, in
// KiB. Python cannot measure this itself: a child's peak starts from that of its parent.

#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int fail(const char* what) {
  perror(what);
  return 127;
}

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) return fail("prctl");

  const double began = now();
  const pid_t command = fork();
  if (command < 0) return fail("fork");
  if (command == 0) {
    execvp(argv[2], argv + 2);
    return fail(argv[2]);
  }
  int status = 0;
  struct rusage usage;
  if (wait4(command, &status, 0, &usage) < 0) return fail("wait4");
  const double seconds = now() - began;

  long left_peak = 0;
  for (struct rusage left; wait4(-1, NULL, 0, &left) > 0;) {
    if (left.ru_maxrss > left_peak) left_peak = left.ru_maxrss;
  }

  FILE* report = fopen(argv[1], "w");
  if (report == NULL) return fail(argv[1]);
  fprintf(report, "%f %ld %ld\n", seconds, usage.ru_maxrss, left_peak);
  if (fclose(report) != 0) return fail(argv[1]);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
