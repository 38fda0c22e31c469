#define OPT(a, ...) f(a __VA_OPT__(, a##__VA_ARGS__) #__VA_OPT__(x))
#define GNU(a, rest...) g(a, ##rest)
OPT(1) OPT(1, 2, 3) GNU(1) GNU(1, OPT())
