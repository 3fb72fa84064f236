/* The program's own function "link" in another file is called, also with hidden symbols. */
/* CFLAGS: -fvisibility=hidden */
int link(const char *a, const char *b);
int main(void) {
    link("a", "b");
    return 0;
}
