/* Notes from process 0 to the others. They have no contents but their tag. */
#include "transport/mpi_shared.h"

/* Notes pile up unread, which on another communicator would slow the matching of its messages. */
static MPI_Comm notes;

void hpf_notes_start(void) { HPF_KEEP_ERRNO(MPI_Comm_dup(hpf_mpi_world, &notes)); }

void hpf_note_send(int note) {
    for (int to = 1; to < hpf_process_count(); to++) {
        MPI_Request request;
        /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): a freed request needs no wait */
        HPF_KEEP_ERRNO(MPI_Isend(NULL, 0, MPI_BYTE, to, note, notes, &request); MPI_Request_free(&request));
    }
}

int hpf_note_take(void) {
    int found;
    MPI_Status status;
    HPF_KEEP_ERRNO(MPI_Iprobe(0, MPI_ANY_TAG, notes, &found, &status));
    if (!found)
        return 0;
    HPF_KEEP_ERRNO(MPI_Recv(NULL, 0, MPI_BYTE, 0, status.MPI_TAG, notes, MPI_STATUS_IGNORE));
    return status.MPI_TAG;
}

void hpf_notes_finish(void) {
    if (hpf_process_count() == 1)
        return;
    while (hpf_note_take())
        continue;
    HPF_KEEP_ERRNO(MPI_Comm_free(&notes));
}
