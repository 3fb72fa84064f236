// Directories are made, entered, listed and matched once, and a file is mapped for reading.
#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

int main(void) {
    char folder[] = "runXXXXXX", name[20];
    if (!mkdtemp(folder) || chdir(folder))
        return 1;
    char *path = getcwd(NULL, 0);
    printf("inside %d\n", strcmp(strrchr(path, '/') + 1, folder) == 0);
    free(path);
    for (int k = 0; k < 5; k++) {
        snprintf(name, sizeof name, "%d.%s", 7 * k % 5, k % 2 ? "odd" : "even");
        int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL, 0600);
        dprintf(descriptor, "file %d\n", k);
        close(descriptor);
    }

    int entries = 0;
    DIR *directory = opendir(".");
    while (readdir(directory))
        entries++;
    printf("%d entries, closed %d\n", entries, closedir(directory));

    glob_t found;
    if (glob("*.odd", 0, NULL, &found))
        return 2;
    for (size_t k = 0; k < found.gl_pathc; k++) {
        struct stat status;
        int descriptor = open(found.gl_pathv[k], O_RDONLY);
        fstat(descriptor, &status);
        char *text = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        for (int again = '0'; again < text[5]; again++)
            printf("%s %d %.*s", found.gl_pathv[k], access(".", F_OK), (int)status.st_size, text);
        munmap(text, status.st_size);
        close(descriptor);
    }
    globfree(&found);

    struct dirent **list;
    int count = scandir(".", &list, is_visible, alphasort);
    for (int k = 0; k < count; k++) {
        printf("%s removed %d\n", list[k]->d_name, unlink(list[k]->d_name));
        free(list[k]);
    }
    free(list);
    return chdir("..") || rmdir(folder);
}
