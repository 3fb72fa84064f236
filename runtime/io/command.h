/* The commands that a program runs. */
#ifndef HPF_IO_COMMAND_H
#define HPF_IO_COMMAND_H

#include <stdio.h>

/* Local. As system and popen, but the command is no member of this job, and so may be an MPI job itself. */
int hpf_command_run(const char *command);
FILE *hpf_command_open(const char *command, const char *mode);

#endif
