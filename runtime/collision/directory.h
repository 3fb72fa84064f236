/* After each round, the marks of all threads go to a directory, in which every word has one process. */
#ifndef HPF_COLLISION_DIRECTORY_H
#define HPF_COLLISION_DIRECTORY_H

#include "collision/marks.h"

/* Empties `count` sets into this process's part, and lowers `lowest` where they collide there. With
 * `is_divided` it is collective; otherwise each process has a whole directory of its own. */
void hpf_directory_merge(hpf_marks *directory, hpf_marks *const sets[], int count, bool is_divided,
                         uint64_t *lowest);

#endif
