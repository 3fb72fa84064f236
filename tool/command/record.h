/* What hpfcc and the rewriter agree on about the record that an object carries; see link/Summary.h. */
#ifndef HPF_RECORD_H
#define HPF_RECORD_H

#define HPF_RECORD_SECTION ".hpf.record"

/* A record starts with these bytes, and one of the marks below. A record of another format is passed over. */
#define HPF_RECORD_FORMAT "1"
#define HPF_RECORD_START "\177HPF " HPF_VERSION " " HPF_RECORD_FORMAT " "

enum {
    HPF_RECORD_QUIET = 'q',    /* Among such files, none gains. */
    HPF_RECORD_ACTIVE = 'a',   /* It has mapped pointers to give, or wants functions. */
    HPF_RECORD_WITHHOLDS = 'w' /* It has diagnostics that are still to be given. */
};

/* The link is described to the rewriter by words, each of which starts with one of these. */
enum {
    HPF_LINK_FILE = 'f',
    HPF_LINK_WHOLE_ARCHIVE = 'a',
    HPF_LINK_DRAFT = 'd',  /* the record of a source that is not compiled yet */
    HPF_LINK_OPTION = 'o', /* a word for the linker */
    HPF_LINK_UNSEEN = 'u', /* there are further inputs */
    HPF_LINK_SHARED = 's', /* the result is not the whole program */
    HPF_LINK_VERBOSE = 'v',
    HPF_LINK_SILENT = 'w'
};

/* Below the folder in which a file is translated again: what stands for the root, and for the current folder.
 */
#define HPF_AGAIN_ROOT "/root"
#define HPF_AGAIN_HERE "/here/0/0/0/0/0/0/0/0/0/0/0/0"

#endif
