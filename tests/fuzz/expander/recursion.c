#define a a b
#define b(x) a x b
#define D(x) x x
#define OPEN b(
D(D(D(D(a(1)(2)))))
OPEN 1)
