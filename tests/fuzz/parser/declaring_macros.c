#define LINK(t) struct { struct t *next; }
#define GET(n) int get_##n(void) { return 0; }
#define OPS(X) X(A) X(B)
#define E(n) n,
#define own(T) __attribute__((x)) T##_ptr
GET(a)
enum e { OPS(E) };
struct s { LINK(s) link; } v @ 4;
#if defined(A) || E(1)
#undef E
#elif GET
#endif
void f(void) { own(s) p = 0, q; auto r = v.link.next; r.