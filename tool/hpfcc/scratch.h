/* Temporary files. All lie in one private folder, which goes when hpfcc exits or is interrupted. */
#ifndef HPF_SCRATCH_H
#define HPF_SCRATCH_H

/* A path that ends in `name`, alone in a new folder. */
const char *hpf_scratch_path(const char *name);

#endif
