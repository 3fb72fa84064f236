/* Temporary files. All lie in one private folder, which goes when hpfcc exits or is interrupted. */
#ifndef HPF_SCRATCH_H
#define HPF_SCRATCH_H

/* A path that ends in `name`, alone in a new folder. */
const char *hpf_scratch_path(const char *name);

/* Another path to such a file, which is the same in every run. It holds in hpfcc's children, until the next
 * call. */
const char *hpf_scratch_stable_path(const char *path);

#endif
