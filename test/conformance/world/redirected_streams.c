// Standard streams are reopened and closed, commands are piped both ways, and an open stream is flushed at
// exit.
//
// STDIN: first line
// STDIN: never read
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    char line[40];
    int number = 0;
    printf("%s", fgets(line, sizeof line, stdin));
    printf("descriptors %d %d %d\n", fileno(stdin), fileno(stdout), fileno(stderr));

    FILE *pipe = popen("sort > sorted.txt; exit 3", "w");
    fputs("30\n10\n20\n", pipe);
    printf("status %d\n", WEXITSTATUS(pclose(pipe)));
    pipe = popen("tail -n 1 sorted.txt", "r");
    printf("last %s", fgets(line, sizeof line, pipe));
    pclose(pipe);

    if (!freopen("sorted.txt", "r", stdin) || !freopen("log.txt", "w", stdout))
        return 1;
    while (scanf("%d", &number) == 1)
        printf("read %d\n", number);
    fflush(stdout);
    if (system("echo from a child"))
        return 2;
    dprintf(STDOUT_FILENO, "by descriptor\n");
    fprintf(stderr, "closed %d\n", fclose(stdout));

    FILE *scratch = tmpfile(), *kept = fopen("sorted.txt", "r+");
    fprintf(scratch, "%d", 77);
    rewind(scratch);
    if (fscanf(scratch, "%d", &number) != 1 || !fgets(line, sizeof line, kept))
        return 3;
    fseek(kept, 0, SEEK_CUR);
    fprintf(kept, "%d", number);
    return 0;
}
