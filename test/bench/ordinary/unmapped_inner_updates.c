// Only the loop is marked, as after step 2 of porting: its inner loop updates a row of an unmapped array many
// times.
#include <stdio.h>
#include <stdlib.h>

enum { USERS = 2400, TOPICS = 1000, WORDS = 1000 };

int main(void) {
    float(*taste)[TOPICS] = malloc(USERS * sizeof *taste), (*topic)[WORDS] = malloc(TOPICS * sizeof *topic);
    float(*score)[WORDS] = calloc(USERS, sizeof *score);
    for (int t = 0; t < TOPICS; t++) {
        for (int u = 0; u < USERS; u++)
            taste[u][t] = (u * 3 + t) % 5;
        for (int w = 0; w < WORDS; w++)
            topic[t][w] = (t * 7 + w) % 3;
    }

#pragma hpf independent
    for (int u = 0; u < USERS; u++)
        for (int t = 0; t < TOPICS; t++)
            for (int w = 0; w < WORDS; w++)
                score[u][w] += taste[u][t] * topic[t][w];

    double check = 0;
    for (int u = 0; u < USERS; u++)
        for (int w = 0; w < WORDS; w++)
            check += score[u][w] * (1 + (u + 3 * w) % 11);
    printf("checksum %.0f\n", check);
    free(taste);
    free(topic);
    free(score);
    return 0;
}
