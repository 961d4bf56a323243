/* Linked only when a program has no main of its own. The marker tells the loader so. */
#include <gputime/detail/arch.h>

GPUTIME_GLOBAL char __gputime_no_main = 1;

int main(int argc, char **argv, char **envp) {
  (void)argc, (void)argv, (void)envp;
  return 1;
}
