/* The commands. argv[0] is the command's name; each returns the exit status. */
#ifndef GPUTIME_COMMANDS_H
#define GPUTIME_COMMANDS_H

int command_bench(int argc, char **argv);
int command_cc(int argc, char **argv);
int command_info(int argc, char **argv);
int command_run(int argc, char **argv);
int command_test(int argc, char **argv);
int command_trace(int argc, char **argv);

#endif
