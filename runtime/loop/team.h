/* The threads of a parallel region that spans a sequential loop and the nests in it. The leader, thread 0,
 * does what sequential code would; the others wait for it in between.
 *
 * OpenMP's own barrier enters the kernel each time, and has no halves between which one thread could work. */
#ifndef HPF_LOOP_TEAM_H
#define HPF_LOOP_TEAM_H

#include <stdbool.h>

/* Whether this thread is in a team; and whether it is, but not as its leader. */
bool hpf_team_is_member(void);
bool hpf_team_follows(void);

/* A follower: waits until the leader has gathered the team and then released it. */
void hpf_team_wait(void);

/* The leader. Outside a team, both do nothing; a release does nothing unless the team is gathered. */
void hpf_team_gather(void);
void hpf_team_release(void);

#endif
