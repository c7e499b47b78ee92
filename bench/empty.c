// The least that a C process costs.
int main(void) { return 0; }
