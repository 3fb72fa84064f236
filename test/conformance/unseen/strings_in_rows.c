// String functions write mapped rows, keep pointers into them, and report through errno.
#define _DEFAULT_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 30

static char line[N][48], copy[N][48];
static int words[N], overflows[N], rest[N];
#pragma hpf distribute line[*][block], copy[block][*], words[block], overflows[block], rest[block]

static int digits_in(const char *text) {
    char *end;
    strtol(text, &end, 10);
    return (int)(end - text) + (*end == ' ');
}

int main(void) {
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        sprintf(line[i], "%d%s and,%d", i * 977, i % 4 ? "" : "9999999999999999999999", i);
        strcat(line[i], i % 3 ? " more" : ",");
        strcpy(copy[i], line[i]);
    }
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        errno = 0;
        strtol(line[N - 1 - i], NULL, 10);
        overflows[i] = errno == ERANGE;
        rest[i] = digits_in(line[i]) + (int)strlen(strstr(line[i], "and"));
    }
#pragma hpf independent
    for (int i = 0; i < N; i++) {
        char *next;
        for (char *word = strtok_r(copy[i], " ,", &next); word; word = strtok_r(NULL, " ,", &next))
            words[i] += 100 + *word;
    }
    for (int i = 0; i < N; i += 7) {
        for (char *word = strtok(line[i], " ,"); word; word = strtok(NULL, " ,"))
            printf("[%s %d]", word, (int)(word - line[i]));
        char *next = line[i + 1];
        for (char *word; (word = strsep(&next, ","));)
            printf("<%s>", word);
        printf(" %d %d %d %s\n", words[i], overflows[i + 1], rest[i], copy[i]);
    }
    return 0;
}
