/* A table holds the program's own function "link", which another file defines. */
int link(const char *a, const char *b);
int (*commands[])(const char *, const char *) = {link};
int main(void) {
    commands[0]("a", "b");
    return 0;
}
