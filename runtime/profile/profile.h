/* Writing out what meter/ has measured. All of this is collective. */
#ifndef HPF_RUNTIME_PROFILE_H
#define HPF_RUNTIME_PROFILE_H

/* Once the threads are counted. Reads the environment. */
void hpf_profile_start(void);
/* Prints the table and writes the trace; later calls do nothing. */
void hpf_profile_finish(void);

/* Process 0 prints the rows of all, or writes their events to a file. */
void hpf_table_print(void);
void hpf_timeline_write(const char *path);

#endif
