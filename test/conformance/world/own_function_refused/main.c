/* The program's own function "login" in another file is not taken for the C library's. */
void login(const char *name);
int main(void) {
    login("me");
    return 0;
}
