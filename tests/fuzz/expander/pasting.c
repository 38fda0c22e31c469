#define JOIN(a, b) a##b
#define TEXT(...) #__VA_ARGS__
#define LATE(a) TEXT(JOIN(a, 1))
LATE(x) JOIN(,) JOIN(-, >) TEXT("\n", 1)
