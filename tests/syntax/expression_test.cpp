#include "tests/syntax/parsing.hpp"

namespace foresee {
namespace {

std::string printed(const std::string& text, Order order = Order::In) {
  const auto [tree, root, owner] = parse_expression({text, lex(text)});
  return tree.print(root, order);
}

std::string value_of(const std::string& text) {
  const auto [tree, root, owner] = parse_expression({text, lex(text)});
  const Evaluation result = tree.evaluate(root);
  return result.constant ? std::to_string(result.constant->value) : std::string(result.problem);
}

TEST(Expressions, PrintInEachOrder) {
  EXPECT_EQ(printed("(3 + (4 * 5))", Order::Pre), "+ 3 * 4 5");
  EXPECT_EQ(printed("(3 + (4 * 5))", Order::In), "(3 + (4 * 5))");
  EXPECT_EQ(printed("(3 + (4 * 5))", Order::Post), "3 4 5 * +");
  EXPECT_EQ(printed("-a - b", Order::Post), "a u- b -");
}

TEST(Expressions, FollowPrecedenceAndAssociativity) {
  EXPECT_EQ(printed("a - b - c"), "((a - b) - c)");
  EXPECT_EQ(printed("a = b += c"), "(a = (b += c))");
  EXPECT_EQ(printed("a ? b : c ? d : e"), "(a ? b : (c ? d : e))");
  EXPECT_EQ(printed("a || b && c | d ^ e & f == g < h << i + j * k"),
            "(a || (b && (c | (d ^ (e & (f == (g < (h << (i + (j * k))))))))))");
  EXPECT_EQ(printed("*p++ + (int)-q->r[1].s(2, 3)"), "((*(p++)) + ((int)(-q->r[1].s(2, 3))))");
}

TEST(Expressions, Evaluate) {
  for (const auto& [text, value] : {std::pair("(3 + (4 * 5))", "23"),
                                    {"-7 / 2", "-3"},
                                    {"0x10 | 0b11 | 010", "27"},
                                    {"1'000 + 'A' + '\\n'", "1075"},
                                    {"-1 < 0u", "0"},
                                    {"0 && 1 / 0", "0"},
                                    {"1 ? 2 : 1 / 0", "2"},
                                    {"(unsigned char)257", "1"},
                                    {"(-9223372036854775807 - 1) / -1", "-9223372036854775808"}}) {
    EXPECT_EQ(value_of(text), value) << text;
  }
}

TEST(Expressions, SayWhyThereIsNoValue) {
  EXPECT_EQ(value_of("1 / (2 - 2)"), "division by zero");
  EXPECT_EQ(value_of("1 % 0"), "division by zero");
  EXPECT_EQ(value_of("x + 1"), "not a constant");
  EXPECT_EQ(value_of("1.5"), "not an integer");
  EXPECT_EQ(value_of("99999999999999999999"), "a number does not fit in 64 bits");
  EXPECT_THAT(value_of("1 << 64"), testing::HasSubstr("shift"));
}

TEST(Expressions, KeepWhatTheyDeclare) {
  EXPECT_EQ(value_of("(enum { A = 3 }) 1 + A"), "4");
  EXPECT_EQ(value_of("#define SEVEN (3 + 4)\nSEVEN * 2"), "not a constant");
}

TEST(Expressions, RefuseMalformedText) {
  for (const std::string& text :
       std::vector<std::string>{"", "(1 + 2", "1 +", "1 2", "f(1,)", "a ? b", "1)", std::string(1000, '(')}) {
    EXPECT_THROW(printed(text), ExpressionError) << text;
  }
}

TEST(Dot, KeepsLabelsAsText) {
  EXPECT_THAT(to_dot({{0, "+"}, {1, R"("a\"] &lt;)"}}), testing::HasSubstr(R"(n1 [label="\"a\\\"] &amp;lt;"];)"
                                                                           "\n  n0 -> n1;"));
}

}  // namespace
}  // namespace foresee
